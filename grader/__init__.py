"""An autograder for C, C++ and Python coursework. What is listed in `__all__` is the Python API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grader.api import grade
    from grader.authoring import Alike, OutsideContract, ProgramInput, ProgramOutput, Reading
    from grader.errors import AssignmentError, GraderError, SandboxError, UsageError
    from grader.records.outcome import Verdict
    from grader.records.report import Report, Status

__version__ = "0.1.0"
__all__ = [
    "Alike",
    "AssignmentError",
    "GraderError",
    "OutsideContract",
    "ProgramInput",
    "ProgramOutput",
    "Reading",
    "Report",
    "SandboxError",
    "Status",
    "UsageError",
    "Verdict",
    "grade",
]


def __getattr__(name: str) -> Any:
    """Imports on first use: a student kit imports this package before its dependencies exist."""
    if name in __all__:
        for module in ("errors", "authoring", "records.outcome", "records.report", "api"):
            if found := getattr(import_module(f"grader.{module}"), name, None):
                return found
    raise AttributeError(f"module 'grader' has no attribute {name!r}")
