"""An `EditableBuild` for C and C++."""

import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from grader.assignment.suffixes import is_cpp
from grader.assignment.values.rows import Rows
from grader.assignment.values.wire import encode_integer
from grader.authoring import ProgramInput, ProgramOutput
from grader.basics.lazy import once
from grader.languages.broken_tool import broken_tool
from grader.languages.c.build.build import Build
from grader.languages.c.build.commands import OUT
from grader.languages.c.driver import HostDriver
from grader.languages.c.editing.instrumenting import WATCHED, InstrumentedFile, Inventory
from grader.languages.c.editing.likely_slips import WARNING_FLAGS, likely_slips
from grader.languages.c.editing.records import RECORD_BYTES, read_record
from grader.languages.c.tracing.tracer import replies_in
from grader.languages.jobs import Job, JobResult
from grader.languages.programs import encoded
from grader.languages.tracing import MAX_STEPS
from grader.languages.trial_edits import TrialEdit, Watched
from grader.records.outcome import Finding
from grader.sandbox.protocol import Command, Limits, Run

MAX_SOURCE_BYTES = 100_000
# Up to so many edits go into the first build. With more, it has none and is followed by others.
MAX_EDITS_UNASKED = 500
MAX_COMPILATIONS = 3
# For one trip, whatever the edits do. Steps end nearly all of them long before.
CPU_SECONDS = 5
IDLE_SECONDS = 0.5
_SOURCES = Path(__file__).parent / "runtime"
_HEADER = "_trial.h"
_LABEL = re.compile(r"\b_(?:edit|site|check_site)\d+_(?=:)")
_OWN_FUNCTIONS = ("grader_trial_begin", "grader_trial_end")


class CEditableBuild:
    """One submission with its edits. It is built again when edits are asked for that it lacks."""

    # A fork, and the compiler's time for the edit.
    steps_of_a_start = 20_000

    def __init__(self, build: Build, run: Run) -> None:
        self._build = build.through(run)
        self._run = run
        self._spec = build.spec
        self._collect = tuple({name: 0 for case in build.spec.cases for name in case.output_files})
        self._inventory = Inventory()
        self._files = {
            name: InstrumentedFile(name, text.decode(errors="replace"), self._inventory)
            for name, text in build.files.items()
            if len(text) <= MAX_SOURCE_BYTES
        }
        self._refused: set[str] = set()
        self._held: set[int] = set()
        self._objects: list[bytes] | None = None
        self._binaries: dict[bool, bytes | None] = {}
        self._hold(self.edits if len(self.edits) <= MAX_EDITS_UNASKED else ())

    @property
    def built(self) -> bool:
        return self._objects is not None

    @property
    def edits(self) -> Sequence[TrialEdit]:
        return self._inventory.edits

    @once
    def warnings(self) -> Sequence[Finding]:
        build = self._build
        # Another pass over the headers of C++ would take as long as the check itself.
        if any(map(is_cpp, build.units)):
            return likely_slips(build.objects.output, build.listing)
        flags = (*WARNING_FLAGS, "-fsyntax-only")
        runs = [build.compile_unit(unit, build.files, *flags) for unit in build.units]
        output = b"".join(run.stderr[:50_000] for run in runs).decode(errors="replace")
        return likely_slips(output, build.listing)

    def watch_run(self, given: ProgramInput) -> Watched:
        for record, output in self._runs([WATCHED], given, MAX_STEPS):
            return read_record(record, output, self._inventory)
        return Watched()

    def watch_calls(self, scripts: Sequence[Sequence[bytes]]) -> list[Watched]:
        results = self._jobs([(WATCHED, rows) for rows in scripts], MAX_STEPS)
        return [
            read_record(result.printed[-RECORD_BYTES:], answer, self._inventory)
            for rows, result in zip(scripts, results, strict=False)
            for answer in [result.replies[len(rows)] if len(result.replies) > len(rows) else None]
        ] or [Watched()] * len(scripts)

    def run_with(
        self, edits: Sequence[TrialEdit], given: ProgramInput, max_steps: int
    ) -> list[ProgramOutput | None]:
        self._hold(edits)
        runs = self._runs([edit.number for edit in edits], given, max_steps)
        return [
            output if self._has(e) else None for e, (_, output) in zip(edits, runs, strict=False)
        ]

    def call_with(
        self, edits: Sequence[TrialEdit | None], rows: Sequence[bytes], max_steps: int
    ) -> list[list[bytes]]:
        self._hold([edit for edit in edits if edit])
        results = self._jobs([(edit.number if edit else 0, rows) for edit in edits], max_steps)
        return [
            list(result.replies)[1 : len(rows) + 1] if edit is None or self._has(edit) else []
            for edit, result in zip(edits, results, strict=False)
        ]

    def _has(self, edit: TrialEdit) -> bool:
        return f"_edit{edit.number}_" not in self._refused

    def _hold(self, edits: Sequence[TrialEdit]) -> None:
        numbers = {edit.number for edit in edits}
        if self._objects is None or not numbers <= self._held:
            self._held, self._binaries = numbers, {}
            self._objects = self._compiled(numbers)

    def _compiled(self, edits: Collection[int]) -> list[bytes] | None:
        """An edit that the compiler refuses is left out, and so is a site."""
        build, objects = self._build, []
        flags = ["-c", "-w", "-O0", "-g0", "-include", _HEADER]
        if "clang" in build.prebuilt.tools.any_compiler.version:
            flags += ["-ferror-limit=0", "-fno-caret-diagnostics"]
        else:
            flags += ["-fno-diagnostics-show-caret"]
        for unit in build.units:
            for _ in range(MAX_COMPILATIONS):
                files = {**build.files, _HEADER: (_SOURCES / "trial.h").read_bytes()}
                files |= {n: file.text(edits, self._refused) for n, file in self._files.items()}
                built = build.compile_unit(unit, files, *flags)
                refused = set(_LABEL.findall(built.stderr.decode(errors="replace")))
                if built.succeeded or refused <= self._refused:
                    break
                self._refused |= refused
            if not built.succeeded or OUT not in built.files:
                return None
            objects.append(built.files[OUT])
        return objects

    def _binary(self, *, for_calls: bool) -> bytes | None:
        if self._objects is not None and for_calls not in self._binaries:
            build = self._build
            objects = [*self._objects, self._hooks(for_calls)]
            mains = [] if for_calls else build.prebuilt.program_objects[:-1]
            linked = build.module_of(objects) if for_calls else build.program_of(mains + objects)
            self._binaries[for_calls] = linked.binary
        return self._binaries.get(for_calls)

    def _hooks(self, for_calls: bool) -> bytes:
        prebuilt = self._build.prebuilt
        compiler = prebuilt.tools.any_compiler.program
        argv = (compiler, "-x", "c", "-c", "-O1", "-w", "-fPIC", *["-DFOR_CALLS"] * for_calls)
        files = {"hooks.c": (_SOURCES / "hooks.c").read_bytes()}
        built = prebuilt.author_session.make(prebuilt.commands.command((*argv, "hooks.c"), files))
        if not built.succeeded or OUT not in built.files:
            raise broken_tool(compiler, built)
        return built.files[OUT]

    def _runs(
        self, edits: Sequence[int], given: ProgramInput, max_steps: int
    ) -> list[tuple[bytes, ProgramOutput | None]]:
        """The record and the output under each edit, as far as the trip gets."""
        if (program := self._binary(for_calls=False)) is None:
            return []
        limits = self._spec.limits
        numbers = " ".join(map(str, (max_steps, limits.output_kb << 10, len(edits), *edits)))
        files = {name: encoded(text) for name, text in given.files.items()}
        files |= {"program": program, ".trial": encoded("\n".join((numbers, *self._collect)))}
        execution = self._run(
            Command(
                ("./program", *given.args),
                Limits(CPU_SECONDS, IDLE_SECONDS, limits.memory_mb + 32, output_bytes=16 << 20),
                files,
                encoded(given.stdin),
                {"MALLOC_PERTURB_": "90"},
            )
        )
        found: list[tuple[bytes, ProgramOutput | None]] = []
        replies = replies_in(execution.stdout, 2 + len(self._collect))
        for _, (status, (record, stdout, *written)) in zip(edits, replies, strict=False):
            kept = {n: b for n, b in zip(self._collect, written, strict=True) if b is not None}
            output = ProgramOutput(stdout or b"", os.WEXITSTATUS(status), kept)
            found.append((record or b"", output if os.WIFEXITED(status) else None))
        return found

    def _jobs(self, jobs: Sequence[tuple[int, Sequence[bytes]]], max_steps: int) -> list[JobResult]:
        """Each is an edit and its calls. A result's first reply is that of the switch."""
        if (module := self._binary(for_calls=True)) is None:
            return []
        first = len(self._spec.functions)
        driver = HostDriver(self._build.prebuilt, self._run, module, further=_OWN_FUNCTIONS)
        driver.timed_out_groups.add("edits")

        def job(edit: int, rows: Sequence[bytes]) -> Job:
            begin = b"".join(map(encode_integer, (first, edit, max_steps)))
            end = [encode_integer(first + 1)] * (edit == WATCHED)
            return Job(Rows.of([begin, *rows, *end]).data, "edits", independent=False)

        return driver.run([job(*each) for each in jobs])
