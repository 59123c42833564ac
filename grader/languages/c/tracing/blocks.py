"""Reading the record that runtime/hooks.c keeps, and the lines that each block holds."""

import re
import struct
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from grader.languages.tracing import Line, Trace

_HEAD = struct.Struct("=QQ")
_SITE = struct.Struct("=iIQq")
_BLOCK, _WITH_CONSTANT = 0, 2
_HOOK = "__sanitizer_cov_trace_pc"
_FUNCTION = re.compile(r"([\da-f]+) <(.*)>:")
_PLACE = re.compile(r"(?:; )?(\S.*):(\d+)(?: \(discriminator \d+\))?")
_INSTRUCTION = re.compile(r" +([\da-f]+):\s")


def read_trace(record: bytes, lines_of: Callable[[int], frozenset[Line]]) -> Trace:
    """Student code can overwrite the record, so any bytes must do."""
    if len(record) < _HEAD.size or (len(record) - _HEAD.size) % _SITE.size:
        return Trace()
    lines: set[Line] = set()
    branches, constants, blocks = set(), set(), set()
    for place, kind, seen, constant in _SITE.iter_unpack(record[_HEAD.size :]):
        if kind == _BLOCK:
            lines |= lines_of(place)
            blocks.add(place)
            branches.add(place << 3 | min(seen, 3) + (seen > 7) + (seen > 31))
            continue
        branches.update(place << 3 | way for way in range(5) if seen >> way & 1)
        if kind == _WITH_CONSTANT:
            constants.add(constant)
    steps = _HEAD.unpack_from(record)[0]
    reached = frozenset(lines), frozenset(branches), frozenset(constants)
    return Trace(None, *reached, steps, frozenset(blocks))


@dataclass(frozen=True)
class Blocks:
    """The lines of each block of a binary, by the place that the hooks record for it."""

    lines: Mapping[int, frozenset[Line]]

    @classmethod
    def of(cls, disassembly: str, own_line: Callable[[str, int], Line | None]) -> "Blocks":
        """From `objdump -dl`. A block runs from one call of the hook to the next."""
        found: dict[int, set[Line]] = defaultdict(set)
        hook, block, line, after_call = 0, None, None, False
        for text in disassembly.splitlines():
            if instruction := _INSTRUCTION.match(text):
                block = int(instruction[1], 16) if after_call else block
                after_call = text.endswith(f"_{_HOOK}>") or text.endswith(f"<{_HOOK}>")
                if block is not None and line is not None and not after_call:
                    found[block].add(line)
            elif function := _FUNCTION.fullmatch(text):
                block, line, after_call = None, None, False
                hook = int(function[1], 16) if function[2].endswith(_HOOK) else hook
            elif place := _PLACE.fullmatch(text):
                line = own_line(place[1], int(place[2]))
        return cls({address - hook: frozenset(lines) for address, lines in found.items()})
