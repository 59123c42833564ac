"""The error for a compiler, interpreter or checker that does not work."""

from grader.basics.text import clip, printable
from grader.errors import SandboxError
from grader.sandbox.protocol import Ending, Execution


def broken_tool(program: str, execution: Execution) -> SandboxError:
    if execution.ending is Ending.NOT_FOUND:
        return SandboxError(f"{program} is not installed. `grader doctor` says how to get it.")
    said = clip(printable(execution.stderr).strip(), 600) or execution.ending.value
    return SandboxError(
        f"{program} does not work here, which is no fault of the submission: {said}\n"
        "Check the free disk space, and run `grader doctor`."
    )
