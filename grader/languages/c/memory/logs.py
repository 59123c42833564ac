"""Reading the logs of the sanitizers and valgrind into faults at the student's lines."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from grader.basics.text import clip, printable
from grader.languages.c.build.symbols import Frame, locate
from grader.languages.c.driver import MODULE
from grader.languages.c.launch import PROGRAM
from grader.languages.c.memory.wording import address_words, undefined_words, valgrind_words
from grader.languages.c.modes import Tool
from grader.languages.listing import Listing
from grader.languages.memory_tools import MemoryFault
from grader.records.outcome import Finding
from grader.sandbox.protocol import Run

MAX_LOG_CHARACTERS = 100_000
MAX_FAULTS = 12
MAX_RAW_CHARACTERS = 3000
# A call that is on the stack this often is what filled it, and not one large frame.
LEAST_RUNAWAY_CALLS = 4
_ADDRESS_HEADING = "ERROR: AddressSanitizer: "
_SANITIZER_HEADING = re.compile(
    rf"^(?:==\d+==(?={_ADDRESS_HEADING})|(?=[^\s:]+:\d+:\d+: runtime error: ))", re.MULTILINE
)
_UNDEFINED = re.compile(r"([^\s:]+):(\d+):\d+: runtime error: (.*)")
_SANITIZER_FRAME = re.compile(
    r"^ +#\d+ 0x\w+ .*?\((?:.*?/)?([^/\n]*)\+(0x\w+)\).*\n?", re.MULTILINE
)
_VALGRIND_FRAME = re.compile(
    r"^ +(?:at|by) 0x\w+: (.*?) \((?:in )?([^()]*?)(?::(\d+))?\)\n?", re.MULTILINE
)
_VALGRIND_PREFIX = re.compile(r"^==\d+== ?(.*)$", re.MULTILINE)
_FREED = re.compile(r"freed by thread|free'd")
_ALLOCATED = re.compile(r"allocated by thread|alloc'd")


@dataclass(frozen=True)
class _Report:
    """A tool's report with only the student's frames, in its text and in each of its stacks."""

    text: str
    fault: Sequence[Frame]
    freed: Sequence[Frame]
    allocated: Sequence[Frame]

    @property
    def block_lines(self) -> tuple[int | None, int | None]:
        allocated, freed = (
            stack[0].line if stack else None for stack in (self.allocated, self.freed)
        )
        return allocated, freed


class Subject(Protocol):
    """What was built: its sources, and the sandbox in which its addresses can be looked up."""

    @property
    def listing(self) -> Listing: ...

    @property
    def run(self) -> Run: ...


def faults_in(build: Subject, tool: Tool, binary: bytes, log: bytes) -> list[MemoryFault]:
    text = printable(log[:MAX_LOG_CHARACTERS])
    if tool == "valgrind":
        return _valgrind_faults(build.listing, text)
    reports = _SANITIZER_HEADING.split(text)[1 : MAX_FAULTS + 1]
    ours = [m for r in reports for m in _SANITIZER_FRAME.findall(r) if m[0] in (MODULE, PROGRAM)]
    frames = locate(build.run, binary, (int(offset, 16) for _, offset in ours))
    faults = [_sanitizer_fault(build.listing, report, frames) for report in reports]
    # Where both tools speak of one line, ASan knows the variable's name.
    by_place = {f.place: f for f in faults} | {
        f.place: f for f in faults if f.finding.tool == "ASan"
    }
    return list(by_place.values())


def _sanitizer_fault(listing: Listing, text: str, frames: Mapping[int, Frame]) -> MemoryFault:
    def frame_of(match: re.Match[str]) -> Frame | None:
        return frames.get(int(match[2], 16)) if match[1] in (MODULE, PROGRAM) else None

    report = _own_part(listing, text.partition("SUMMARY: ")[0], _SANITIZER_FRAME, frame_of)
    if undefined := _UNDEFINED.match(text):
        fault = _fault(listing, report, "UBSan", "")
        finding = listing.at(fault.finding, undefined[1], int(undefined[2]))
        words = undefined_words(undefined[3], finding.source_line)
        return replace(fault, finding=replace(finding, message=clip(words, 300)))
    if "stack-overflow" in text.partition("\n")[0]:
        report = replace(report, fault=_from_the_recursion(report.fault))
    return _fault(listing, report, "ASan", address_words(report.text, *report.block_lines))


def _from_the_recursion(stack: Sequence[Frame]) -> Sequence[Frame]:
    """A full stack as the calls that recur, in source order, and then what led to them.

    Which frame is innermost when the stack runs out depends on its random starting address,
    so neither the line shown nor the function charged may be taken from there.
    """
    outer_half = stack[len(stack) // 2 :]
    recurring = {
        call for call, times in Counter(outer_half).items() if times >= LEAST_RUNAWAY_CALLS
    }
    if not recurring:
        return stack
    callers = [call for call in outer_half if call not in recurring]
    return [*sorted(recurring, key=lambda call: (call.file, call.line)), *callers]


def _valgrind_faults(listing: Listing, log: str) -> list[MemoryFault]:
    def frame_of(match: re.Match[str]) -> Frame | None:
        return Frame(match[1].partition("(")[0], match[2], int(match[3])) if match[3] else None

    faults = []
    for text in "\n".join(_VALGRIND_PREFIX.findall(log)).split("\n\n"):
        report = _own_part(listing, text.strip() + "\n", _VALGRIND_FRAME, frame_of)
        if words := valgrind_words(report.text, *report.block_lines):
            if "uninitialised" in text and not report.fault:
                words = "handed back a value that was never set"
            fault = _fault(listing, report, "valgrind", words)
            if "definitely lost" in report.text.partition("\n")[0]:
                fault = replace(fault, finding=replace(fault.finding, kind="leak"))
            faults.append(fault)
    return faults[:MAX_FAULTS]


def _own_part(
    listing: Listing,
    text: str,
    pattern: re.Pattern[str],
    frame_of: Callable[[re.Match[str]], Frame | None],
) -> _Report:
    stacks: dict[str, list[Frame]] = {"fault": [], "freed": [], "allocated": [], "other": []}
    lines, current, in_stack = [], "fault", False
    for line in text.splitlines(keepends=True):
        match = pattern.match(line)
        if match is None:
            lines.append(line)
            if _FREED.search(line) or _ALLOCATED.search(line):
                current = "freed" if _FREED.search(line) else "allocated"
            elif in_stack:
                current = "other"
        elif (frame := frame_of(match)) and (name := listing.own_name(frame.file)):
            stacks[current].append(frame)
            # Deep recursion repeats a frame hundreds of times.
            if len(stacks[current]) <= 12:
                lines.append(f"    in {printable(frame.function)} ({name}:{frame.line})\n")
        in_stack = match is not None
    return _Report("".join(lines), stacks["fault"], stacks["freed"], stacks["allocated"])


def _fault(listing: Listing, report: _Report, tool: str, words: str) -> MemoryFault:
    finding = Finding("memory", words, tool=tool, raw=clip(report.text.strip(), MAX_RAW_CHARACTERS))
    # With no frame of the student's, the driver tripped over what the function left behind.
    if stack := report.fault or report.freed or report.allocated:
        finding = listing.at(finding, stack[0].file, stack[0].line)
    return MemoryFault(finding, tuple(frame.function for frame in report.fault))
