"""The C library's debug files with their symbols alone, to lay over the machine's own.

valgrind needs the symbols, but also reads the line tables, which takes a third of its start. No
report shows a line of the library's.
"""

import pickle
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from grader.basics.storage import cached, digest

DEBUG_FOLDER = Path("/usr/lib/debug/.build-id")
TOOL_SECONDS = 60
# Every program has these, and so has this one.
_LIBRARY = re.compile(r"/\S*/(?:ld-linux[\w-]*|lib[cm])\.so\.\d+$", re.MULTILINE)


def light_debug_files(search_path: str) -> dict[Path, bytes]:
    """By the file that each replaces. If there are none, valgrind is only slower."""
    if not shutil.which("valgrind", path=search_path):
        return {}
    try:
        maps = Path("/proc/self/maps").read_text(errors="replace")
        libraries = sorted(set(map(Path, _LIBRARY.findall(maps))))
        key = digest(*(f"{path} {path.stat().st_mtime}" for path in (*libraries, DEBUG_FOLDER)))
    except OSError:
        return {}
    stored = cached("debug-files", key, lambda: pickle.dumps(_stripped(libraries, search_path)))
    files: dict[str, bytes] = pickle.loads(stored)
    return {Path(name): content for name, content in files.items() if Path(name).is_file()}


def _stripped(libraries: Iterable[Path], search_path: str) -> dict[str, bytes]:
    def run(*argv: str | Path) -> str:
        return subprocess.check_output(
            argv,
            stderr=subprocess.DEVNULL,
            env={"PATH": search_path},
            timeout=TOOL_SECONDS,
            errors="replace",
        )

    files = {}
    for library in libraries:
        with suppress(OSError, subprocess.SubprocessError), tempfile.TemporaryDirectory() as folder:
            notes = run("readelf", "--notes", "--debug-dump=no-follow-links", library)
            for first, rest in re.findall(r"Build ID: (\w\w)(\w+)", notes):
                debug_file, light = DEBUG_FOLDER / first / f"{rest}.debug", Path(folder, "light")
                run("objcopy", "--strip-debug", debug_file, light)
                files[str(debug_file)] = light.read_bytes()
    return files
