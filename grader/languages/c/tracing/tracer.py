"""A `Tracer` for C and C++, on the coverage hooks that gcc and clang share."""

import math
import os
import struct
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.assignment.suffixes import is_cpp
from grader.authoring import ProgramInput, ProgramOutput
from grader.basics.lazy import once
from grader.languages.broken_tool import broken_tool
from grader.languages.c.build.build import Build
from grader.languages.c.build.commands import OUT, module_flags
from grader.languages.c.driver import HostDriver
from grader.languages.c.tracing.blocks import Blocks, read_trace
from grader.languages.jobs import Job, JobEnding, JobResult
from grader.languages.programs import encoded
from grader.languages.tracing import MAX_STEPS, Line, Trace
from grader.sandbox.protocol import Command, Ending, Limits, Run

MAX_RUNS_IN_A_TRIP = 150
_SOURCES = Path(__file__).parent / "runtime"
_TRACE_FD = 199
_OWN_FLAGS = (
    "-x",
    "c",
    "-O1",
    "-w",
    "-fPIC",
    f"-DMAX_STEPS={MAX_STEPS}",
    f"-DTRACE_FD={_TRACE_FD}",
)
_HOOKS = "-fsanitize-coverage=trace-pc,trace-cmp"
_SIZE = struct.Struct("=q")
_RUNNER_FAULT = 97
# Lines that hold no more than this are reached whenever their neighbours are, or mislead.
_PUNCTUATION = "{}; \t"


class CTracer:
    """One submission, built with the hooks. With `with_lines` off, it skips the line table."""

    def __init__(self, build: Build, run: Run, *, with_lines: bool = True) -> None:
        self._build = build
        self._run = run
        self._with_lines = with_lines
        self._prebuilt = build.prebuilt
        self._spec = build.spec
        self._collect = tuple({name: 0 for case in build.spec.cases for name in case.output_files})
        self._blocks: dict[bytes, Blocks] = {}

    @property
    def built(self) -> bool:
        return self._binary is not None

    @property
    def build_cost(self) -> int:
        return 5 if any(map(is_cpp, self._build.listing.sources)) else 1

    @once
    def lines(self) -> frozenset[Line]:
        return frozenset[Line]().union(*self._blocks_of(self._binary or b"").lines.values())

    def calls(self, jobs: Sequence[Job]) -> list[list[Trace]]:
        if (module := self._module) is None:
            return [[Trace()] for _ in jobs]
        driver = HostDriver(self._prebuilt, self._run, module)
        return [self._of_job(module, result) for result in driver.run(jobs)]

    def runs(self, inputs: Sequence[ProgramInput]) -> list[Trace]:
        if (program := self._program) is None:
            return [Trace()] * len(inputs)
        traces: list[Trace] = []
        size = MAX_RUNS_IN_A_TRIP
        while len(traces) < len(inputs):
            batch = inputs[len(traces) : len(traces) + size]
            found = list(self._one_trip(program, batch))
            # A limit of the sandbox ended the trip. The run that met it may not be to blame.
            traces += found or [Trace()]
            size = MAX_RUNS_IN_A_TRIP if len(found) == len(batch) else max(len(found), 1)
        return traces

    def _of_job(self, module: bytes, result: JobResult) -> list[Trace]:
        traces: list[Trace] = []
        for number, row in enumerate(result.replies):
            reply, _, text = row.rpartition(b"\x82")
            try:
                record = bytes.fromhex(text[:-1].decode())
            except ValueError:
                return [*traces, Trace()]
            leaked = result.leak is not None and result.leak.first_call == number
            traces.append(replace(self._read(module, record), answer=reply, leaked=leaked))
        return traces if result.ending is JobEnding.FINISHED else [*traces, Trace()]

    def _one_trip(self, program: bytes, inputs: Sequence[ProgramInput]) -> Iterator[Trace]:
        limits = self._spec.limits
        files, requests = {"runner": self._runner, "program": program}, []
        for number, given in enumerate(inputs):
            files |= {f"{number}/{name}": encoded(text) for name, text in given.files.items()}
            for block in (b"".join(encoded(a) + b"\0" for a in given.args), encoded(given.stdin)):
                requests += [_SIZE.pack(len(block)), block]
        seconds, most = math.ceil(limits.call_cpu_seconds), limits.output_kb << 10
        execution = self._run(
            Command(
                ("./runner", "../program", str(seconds), str(most), *self._collect),
                Limits(
                    cpu_seconds=seconds * (len(inputs) + 1),
                    idle_seconds=limits.idle_seconds,
                    memory_mb=limits.memory_mb + 32,
                    output_bytes=32 << 20,
                ),
                files,
                b"".join(requests),
                {"MALLOC_PERTURB_": "90"},
            )
        )
        if execution.ending is Ending.NOT_FOUND or execution.exit_status == _RUNNER_FAULT:
            raise broken_tool("The traced program", execution)
        replies = replies_in(execution.stdout, 2 + len(self._collect))
        for _, (status, (record, stdout, *written)) in zip(inputs, replies, strict=False):
            trace = self._read(program, record or b"")
            if os.WIFEXITED(status) and trace.steps <= MAX_STEPS:
                kept = {n: b for n, b in zip(self._collect, written, strict=True) if b is not None}
                output = ProgramOutput(stdout or b"", os.WEXITSTATUS(status), kept)
                trace = replace(trace, answer=output)
            yield trace

    def _read(self, binary: bytes, record: bytes) -> Trace:
        lines = self._blocks_of(binary).lines
        return read_trace(record, lambda place: lines.get(place, frozenset()))

    def _blocks_of(self, binary: bytes) -> Blocks:
        if not self._with_lines or not binary:
            return Blocks({})
        if binary not in self._blocks:
            argv = ("objdump", "-dl", "--no-show-raw-insn", "binary")
            limits = Limits(cpu_seconds=30, output_bytes=48 << 20)
            listed = self._build.run(Command(argv, limits, {"binary": binary}))
            if not listed.succeeded:
                raise broken_tool("objdump", listed)
            self._blocks[binary] = Blocks.of(listed.stdout.decode(errors="replace"), self._own_line)
        return self._blocks[binary]

    def _own_line(self, path: str, number: int) -> Line | None:
        name = self._build.listing.own_name(path)
        text = self._source_lines[name][number - 1 : number] if name else []
        return (name, number) if name and text and text[0].strip(_PUNCTUATION) else None

    @once
    def _source_lines(self) -> dict[str, list[str]]:
        return {name: text.split("\n") for name, text in self._build.listing.sources.items()}

    @property
    def _binary(self) -> bytes | None:
        has_calls = any(case.kind == "function" for case in self._spec.cases)
        return self._module if has_calls else self._program

    @once
    def _objects(self) -> list[bytes] | None:
        # Left to itself, clang drops the hook from blocks that it can tell from their neighbours.
        is_clang = "clang" in self._prebuilt.tools.any_compiler.version
        return self._build.objects_with(_HOOKS + ",no-prune" * is_clang, "-O0")

    @once
    def _program(self) -> bytes | None:
        if self._objects is None:
            return None
        own = [*self._prebuilt.program_objects[:-1], self._own("hooks.c", "-c")]
        return self._build.program_of([*own, *self._objects]).binary

    @once
    def _module(self) -> bytes | None:
        prebuilt = self._prebuilt
        if self._objects is None:
            return None
        files = {**prebuilt.driver_source, "_calls.h": (_SOURCES / "calls.h").read_bytes()}
        flags = ("-c", "-w", "-fno-builtin", "-include", "_calls.h")
        run: Run = prebuilt.author_session.make
        if not prebuilt.driver_is_prebuilt:
            run = self._build.run
            files |= {name: encoded(text) for name, text in self._build.listing.sources.items()}
        driver = run(prebuilt.commands.compile(prebuilt.driver_name, files, *flags))
        if not driver.succeeded:
            return None
        hooks = self._own("hooks.c", "-c", "-DFOR_CALLS")
        objects = [*self._objects, driver.files[OUT], prebuilt.allocators, hooks]
        flags_of_module = module_flags(prebuilt.host_linker, fixed_address=True)
        linked = self._build.run(
            prebuilt.commands.link(prebuilt.host_linker, objects, *flags_of_module)
        )
        return linked.files.get(OUT) if linked.succeeded else None

    @once
    def _runner(self) -> bytes:
        return self._own("runner.c")

    def _own(self, name: str, *flags: str) -> bytes:
        files = {path.name: path.read_bytes() for path in _SOURCES.glob("*.[ch]")}
        compiler = self._prebuilt.tools.any_compiler.program
        command = self._prebuilt.commands.command((compiler, *_OWN_FLAGS, *flags, name), files)
        built = self._prebuilt.author_session.make(command)
        if not built.succeeded or OUT not in built.files:
            raise broken_tool(compiler, built)
        return built.files[OUT]


def replies_in(output: bytes, blocks: int) -> Iterator[tuple[int, list[bytes | None]]]:
    """The wait status and the blocks of each reply that is whole."""
    offset = 0
    try:
        while True:
            [status] = _SIZE.unpack_from(output, offset)
            offset += _SIZE.size
            found: list[bytes | None] = []
            for _ in range(blocks):
                [size] = _SIZE.unpack_from(output, offset)
                start, offset = offset + _SIZE.size, offset + _SIZE.size + max(size, 0)
                found.append(None if size < 0 else output[start:offset])
            if offset > len(output):
                return
            yield status & 0xFFFF, found
    except (struct.error, OverflowError):
        return
