"""The interpreter that runs an assignment's submissions, and its packages."""

import json
import re
from dataclasses import dataclass

from grader.assignment.model import Assignment
from grader.assignment.python_spec import PythonSpec
from grader.assignment.spec import AssignmentSpec
from grader.basics.lazy import once
from grader.errors import SandboxError
from grader.languages.author_session import AuthorSession
from grader.languages.broken_tool import broken_tool
from grader.languages.protocol import Preparation
from grader.languages.system_needs import SystemNeeds
from grader.records.outcome import Toolchain
from grader.sandbox.protocol import Command, Sandbox

# The last release for Python 3.8. One release everywhere gives the same names and messages.
PYTEST = "pytest==8.3.5"
OLDEST_MINOR = 8
_DEFAULT = "python3"
_ON_GRADESCOPE = ("3.10", "3.11")
_PROBE = """\
import json, os, sys
libc = os.confstr("CS_GNU_LIBC_VERSION") if "CS_GNU_LIBC_VERSION" in os.confstr_names else ""
found = [name for folder in sys.argv[1:] for name in sorted(os.listdir(folder))]
print(json.dumps([sys.version_info[:3], os.uname()[4], libc or "", found]))
"""


@dataclass(frozen=True)
class Interpreter:
    command: str
    version: tuple[int, ...]
    machine: str
    # As in "glibc 2.36", and empty on other systems.
    libc: str
    # The names in its folders of packages.
    installed: tuple[str, ...]

    @property
    def release(self) -> str:
        return ".".join(map(str, self.version[:2]))


def system_needs(spec: AssignmentSpec) -> SystemNeeds:
    version = (spec.build.python or PythonSpec()).version
    return SystemNeeds(
        programs=(f"Python {version or 3}",),
        # The second brings pip.
        packages=("python3", "python3-venv") if requirements_of(spec) else ("python3",),
        further_packages=(f"python{version}",) if version else (),
        beyond_gradescope=(f"Python {version}",) if version not in (None, *_ON_GRADESCOPE) else (),
    )


def requirements_of(spec: AssignmentSpec) -> list[str]:
    """A suite for pytest need not name it."""
    named = list((spec.build.python or PythonSpec()).packages)
    if spec.suite and spec.suite.framework == "pytest" and "pytest" not in map(project_of, named):
        named.append(PYTEST)
    return sorted(set(named))


def project_of(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


class Environment:
    """One assignment's interpreter in one sandbox. Making it installs the packages, if need be."""

    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self.assignment = assignment
        self._version = (assignment.spec.build.python or PythonSpec()).version
        self._commands = [f"python{self._version}", _DEFAULT] if self._version else [_DEFAULT]
        self.author_session = AuthorSession(sandbox, self._commands)
        # The folders that hold importable packages.
        self.import_path: tuple[str, ...] = ()
        if requirements := requirements_of(assignment.spec):
            from grader.languages.python.packages import supply_of

            sandbox, folder = sandbox.with_supply(supply_of(requirements, self._probe()))
            self.author_session = AuthorSession(sandbox, self._commands)
            self.import_path = (folder,)

    @property
    def interpreter(self) -> str:
        return self._found.command if self._version else _DEFAULT

    @property
    def package_modules(self) -> set[str]:
        """The top-level names that the packages can be imported by."""
        return {name.partition(".")[0] for name in self._found.installed}

    @once
    def toolchain(self) -> Toolchain:
        found = self._found
        versions = [(found.command, f"Python {'.'.join(map(str, found.version))}")]
        wanted = set(map(project_of, requirements_of(self.assignment.spec)))
        for entry in found.installed:
            name, _, version = entry.removesuffix(".dist-info").rpartition("-")
            if entry.endswith(".dist-info") and project_of(name) in wanted:
                versions.append((project_of(name), f"{project_of(name)} {version}"))
        if self._version in (None, found.release):
            return Toolchain(tuple(versions))
        remedy = (
            f"Set GRADER_BASE_IMAGE=python:{self._version}-slim-bookworm."
            if self.author_session.sandbox.name == "docker"
            else f"Install python{self._version}, or name its folder in GRADER_TOOL_PATH."
        )
        shortfall = f"Python {found.release} stood in for Python {self._version}. {remedy}"
        return Toolchain(tuple(versions), (shortfall,))

    def preparations(self) -> list[Preparation]:
        return [lambda: self.toolchain]

    @once
    def _found(self) -> Interpreter:
        return self._probe()

    def _probe(self) -> Interpreter:
        with self.author_session.kept_open():
            for command in self._commands:
                argv = (command, "-S", "-I", "-c", _PROBE, *self.import_path)
                if (execution := self.author_session.make(Command(argv))).succeeded:
                    break
            else:
                raise broken_tool(command, execution)
        version, machine, libc, installed = json.loads(execution.stdout)
        found = Interpreter(command, tuple(version), machine, libc, tuple(installed))
        if found.version < (3, OLDEST_MINOR):
            raise SandboxError(
                f"{command} is Python {found.release}, and 3.{OLDEST_MINOR} or later is needed. "
                "Install one, or use `--sandbox docker`."
            )
        return found
