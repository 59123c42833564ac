"""The interpreter that runs an assignment's submissions, and its packages."""

from collections.abc import Mapping

from grader.assignment.model import Assignment
from grader.assignment.spec import AssignmentSpec
from grader.basics.lazy import once
from grader.languages.author_session import AuthorSession
from grader.languages.broken_tool import broken_tool
from grader.languages.protocol import Preparation
from grader.languages.system_needs import SystemNeeds
from grader.records.outcome import Toolchain
from grader.sandbox.protocol import Command, Sandbox


def system_needs(spec: AssignmentSpec) -> SystemNeeds:
    return SystemNeeds(("python3",), ("python3",))


class Environment:
    """One assignment's interpreter in one sandbox."""

    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self.assignment = assignment
        self.interpreter = "python3"
        self.author_session = AuthorSession(sandbox, [self.interpreter])
        # Files for the folder of every command, and the folders that hold importable packages.
        self.files: Mapping[str, bytes] = {}
        self.import_path: tuple[str, ...] = ()

    @once
    def toolchain(self) -> Toolchain:
        execution = self.author_session.make(Command((self.interpreter, "--version")))
        if not execution.succeeded:
            raise broken_tool(self.interpreter, execution)
        return Toolchain(((self.interpreter, execution.stdout.decode().strip()),))

    def preparations(self) -> list[Preparation]:
        return [lambda: self.toolchain]
