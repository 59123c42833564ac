"""The request to a test program and its report. `adapters/channel.c` is the other end."""

import posixpath
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from grader.assignment.suite_spec import SuiteSpec
from grader.sandbox.protocol import Command, Execution, Limits, Run

REQUEST, REPORT = ".grader-request", ".grader-report"
_FIELDS = 6
# Tests of concurrent code start many threads, which count as processes.
MAX_PROCESSES = 1200
_ENVIRONMENT = {"CK_DEFAULT_TIMEOUT": "0", "CK_TIMEOUT_MULTIPLIER": "0", "NO_COLOR": "1"}


@dataclass(frozen=True)
class AdapterMessage:
    kind: str
    text: str
    number: int
    name: str
    tags: str
    # Whether it comes from the process that read the request.
    is_signed: bool

    @property
    def addresses(self) -> list[int]:
        """Of a stack, each inside its call."""
        words = (word for word in self.text.split() if not word.strip("0123456789abcdef"))
        return [max(int(word, 16) - 1, 0) for word in words]


@dataclass(frozen=True)
class ProgramRun:
    execution: Execution
    records: Sequence[AdapterMessage]

    def of_kind(self, kind: str) -> list[AdapterMessage]:
        return [record for record in self.records if record.kind == kind]

    @property
    def verdict(self) -> str | None:
        """The framework's own. Code that forks may give two, and they must agree."""
        given = {record.text for record in self.of_kind("verdict") if record.is_signed}
        return given.pop() if len(given) == 1 else "failed" if given else None


def run_program(
    run: Run, suite: SuiteSpec, command: Command, target: str = "", after: Sequence[str] = ()
) -> ProgramRun:
    """Without a target, the tests are listed. `argv` and `collect` start in `suite.directory`."""
    token = secrets.token_hex(16)
    request = "\n".join([token, target, "", *after, ""])
    root = posixpath.relpath("/", f"/{suite.directory}")
    files = {**command.files, REQUEST: request.encode()}
    argv = command.argv
    if root != ".":
        files[posixpath.normpath(f"{suite.directory}/.keep")] = b""
        argv = ("sh", "-c", 'cd "$0" && exec "$@"', suite.directory, *argv)
    wanted = {"GTEST_FILTER": ":".join([*after, target])} if target else {}
    execution = run(
        replace(
            command,
            argv=argv,
            limits=replace(command.limits, processes=MAX_PROCESSES),
            files=files,
            environment={**_ENVIRONMENT, **wanted, "GRADER_ROOT": root, **command.environment},
            collect=(REPORT, *command.collect),
        )
    )
    fields = execution.files.get(REPORT, b"").decode(errors="replace").split("\0")
    rows = zip(*[iter(fields)] * _FIELDS, strict=False)
    records = [
        AdapterMessage(kind, text, int(number), name, tags, signature == token)
        for signature, kind, text, number, name, tags in rows
        if number.removeprefix("-").isdecimal() and len(number) < 20
    ]
    return ProgramRun(execution, records)


def start_of(
    suite: SuiteSpec, path: str, files: Mapping[str, bytes], limits: Limits, **environment: str
) -> Command:
    """The command that starts the program at `path` among `files`."""
    root = posixpath.relpath("/", f"/{suite.directory}")
    folders = {posixpath.dirname(name) for name in files if ".so" in posixpath.basename(name)}
    if folders:
        environment["LD_LIBRARY_PATH"] = ":".join(f"{root}/{each}" for each in sorted(folders))
    return Command((f"{root}/{path}", *suite.arguments), limits, files, environment=environment)
