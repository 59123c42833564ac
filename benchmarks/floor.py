"""The floor: the commands that grading runs, replayed by a bare shell script.

They are recorded from the engine, so the script cannot drift from it. Their files are laid out
before the clock starts, and nothing reads their output. The further runs that shrink a failing
input are left out, so feedback counts as the harness's own cost.
"""

import shlex
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.timing import BenchmarkError
from grader.sandbox.protocol import Command, Execution, Sandbox, Session, Supply


@dataclass(frozen=True)
class Step:
    command: Command
    execution: Execution


class RecordingSandbox:
    """Passes all on to a real sandbox, and keeps what was run."""

    def __init__(self, real: Sandbox, steps: list[Step] | None = None) -> None:
        self._real = real
        self.steps = [] if steps is None else steps

    @property
    def name(self) -> str:
        return self._real.name

    def fingerprint(self, tools: Sequence[str]) -> str:
        return self._real.fingerprint(tools)

    def with_packages(self, packages: Sequence[str]) -> "RecordingSandbox":
        return RecordingSandbox(self._real.with_packages(packages), self.steps)

    def with_supply(self, supply: Supply) -> "tuple[RecordingSandbox, str]":
        supplied, folder = self._real.with_supply(supply)
        return RecordingSandbox(supplied, self.steps), folder

    @contextmanager
    def session(self) -> Iterator[Session]:
        with self._real.session() as session:
            yield _RecordingSession(session, self.steps)

    def close(self) -> None:
        self._real.close()


@dataclass(frozen=True)
class _RecordingSession:
    real: Session
    steps: list[Step]

    @property
    def protections(self) -> tuple[str, ...]:
        return self.real.protections

    def run(self, command: Command) -> Execution:
        alone = replace(command, followed_by=())
        execution = self.real.run(alone)
        self.steps.append(Step(alone, execution))
        return execution

    def anticipate(self, command: Command) -> None:
        """The floor starts nothing early."""


def write_script(steps: Sequence[Step], folder: Path) -> Path:
    """The script fails unless each command ends as it did in the sandbox and makes its files."""
    lines = ["#!/bin/sh"]
    for number, step in enumerate(steps):
        command, place = step.command, folder / str(number)
        place.mkdir(parents=True)
        for name, content in command.files.items():
            (place / name).parent.mkdir(parents=True, exist_ok=True)
            (place / name).write_bytes(content)
            (place / name).chmod(0o755)
        (folder / f"{number}.in").write_bytes(command.stdin)
        command = _untuned(command)
        variables = (f"{key}={shlex.quote(value)} " for key, value in command.environment.items())
        streams = f"<../{number}.in >../{number}.out 2>../{number}.err"
        status = step.execution.exit_status
        checks = ["$? -gt 128" if status is None else f"$? -eq {status}"]
        checks += [f"-f {shlex.quote(name)}" for name in step.execution.files]
        lines += [
            f"cd {shlex.quote(str(place))}",
            f"{''.join(variables)}{shlex.join(command.argv)} {streams}",
            " && ".join(f"[ {check} ]" for check in checks) + " || exit 1",
        ]
    script = folder / "floor.sh"
    script.write_text("\n".join(lines) + "\n")
    return script


def _untuned(command: Command) -> Command:
    """A plain build asks for all debugging information, and leaves the heap as it is."""
    argv = tuple("-g" if word == "-g1" else word for word in command.argv)
    environment = {k: v for k, v in command.environment.items() if k != "GLIBC_TUNABLES"}
    return replace(command, argv=argv, environment=environment)


def mean_seconds(scripts: Sequence[Path]) -> float:
    """For one submission, with the scripts run one after another."""
    started = time.perf_counter()
    for script in scripts:
        if subprocess.run(["sh", script], stderr=subprocess.DEVNULL, check=False).returncode:
            raise BenchmarkError(f"{script} did not repeat what happened in the sandbox.")
    return (time.perf_counter() - started) / len(scripts)
