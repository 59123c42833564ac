"""What a bundle's scripts run under the machine's own Python, to reach the bundled harness."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.basics.storage import cache_folder
from grader.basics.text import printable
from grader.bundle.environment import ensure_environment, environment_key
from grader.bundle.manifest import ASSIGNMENT, read_intact
from grader.errors import GraderError

INTERRUPTED = 130


def check_with_kit(folder: Path, script: str, arguments: list[str], remedy: str) -> None:
    """Become `grader check` on the assignment in a kit's `folder`."""
    with _faults_explained():
        bundle = read_intact(folder, remedy)
        # Expected answers are cached beside the environments, so other users stay out.
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        python = ensure_environment(bundle, cache_folder() / "python" / environment_key(bundle))
        command = ["check", str(folder / ASSIGNMENT), *arguments]
        if arguments[:1] == ["--doctor"]:
            command = ["doctor", *arguments[1:]]
        os.environ["GRADER_COMMAND"] = shlex.join(["python3", script])
        # -I keeps a student's `random.py` or PYTHONPATH from replacing a module of ours.
        os.execv(python, [str(python), "-I", "-m", "grader", *command])


def install(folder: Path, environment: Path) -> None:
    """Set up the harness of the Gradescope bundle in `folder`."""
    with _faults_explained():
        remedy = "Make the zip again with `grader bundle`, and upload it as it is."
        ensure_environment(read_intact(folder, remedy), environment)


@contextmanager
def _faults_explained() -> Iterator[None]:
    try:
        yield
    except GraderError as error:
        _fail(str(error), error.exit_status)
    except KeyboardInterrupt:
        _fail("Interrupted. The same command starts the set-up again.", INTERRUPTED)
    except OSError as error:
        _fail(
            f"{error.strerror or error}: {error.filename or cache_folder()}. Make room there, "
            "or set GRADER_CACHE to a folder that you can write to and run programs from.",
            GraderError.exit_status,
        )


def _fail(message: str, status: int) -> None:
    print(f"grader: {printable(message)}", file=sys.stderr)
    sys.exit(status)


if __name__ == "__main__":
    install(Path(sys.argv[1]), Path(sys.argv[2]))
