"""Starting the interpreter on one of the modules of `runtime/`."""

import os
import re
from collections.abc import Mapping
from functools import cache

from grader.basics.resources import PACKAGE
from grader.languages.programs import Launch
from grader.languages.python.environment import Environment
from grader.languages.python.selection import provided_files

RUNTIME = "grader.languages.python.runtime"
START_SECONDS = 0.25
INTERPRETER_MEMORY_MB = 30
_FOLDER = ".grader"
# Tests that were written for Gradescope look there for what is in the working folder here.
_ON_GRADESCOPE = re.compile(rb"/autograder/(?:submission|source)\b")
_VARIABLES = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    # Numerical libraries would start a thread for each core, and charge the student for them.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MPLBACKEND": "Agg",
}


def launch_of(
    environment: Environment, sources: Mapping[str, str], module: str, *arguments: str
) -> Launch:
    """Calls `main` of one of our modules, in a folder with these sources and the provided files.

    The module comes along with those of ours that it imports at its top, by `from grader...`.
    Without `site`, nothing that is installed beside the interpreter can be imported.
    """
    start = f"{_FOLDER}/start.py"
    return Launch(
        argv=(environment.interpreter, "-S", "-B", "-u", start, *arguments),
        files={
            **{name: text.encode() for name, text in sources.items()},
            **{
                name: _ON_GRADESCOPE.sub(b".", data) if name.endswith(".py") else data
                for name, data in provided_files(environment.assignment).items()
            },
            **_runtime_files(module),
            start: f"from {module} import main\nmain()\n".encode(),
        },
        environment={**_VARIABLES, "GRADER_PACKAGES": os.pathsep.join(environment.import_path)},
        start_seconds=START_SECONDS,
        extra_memory_mb=INTERPRETER_MEMORY_MB,
    )


@cache
def _runtime_files(module: str) -> dict[str, bytes]:
    path = module.replace(".", "/") + ".py"
    source = (PACKAGE.parent / path).read_bytes()
    files = {f"{_FOLDER}/{path}": source}
    for line in source.decode().splitlines():
        if line.startswith("from grader."):
            files |= _runtime_files(line.split()[1])
    return files
