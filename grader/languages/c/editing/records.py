"""Reading the record that runtime/hooks.c keeps of a watched run."""

import struct
from collections.abc import Iterator

from grader.authoring import ProgramOutput
from grader.languages.c.editing.instrumenting import MAX_SITES, Inventory
from grader.languages.tracing import Line
from grader.languages.trial_edits import SeenFault, Watched

_HEAD = struct.Struct("=q6i")
_FAULT = struct.Struct("=3i")
_WRITER = struct.Struct("=2i")
_REACHED_AT = _HEAD.size + 4 * _FAULT.size
# A job prints this much. A run's record goes on with its writers.
RECORD_BYTES = _REACHED_AT + (MAX_SITES + 1) // 8


def read_record(
    record: bytes, answer: ProgramOutput | bytes | None, inventory: Inventory
) -> Watched:
    """Student code can overwrite the record, so any bytes must do."""
    if len(record) < RECORD_BYTES or (len(record) - RECORD_BYTES) % _WRITER.size:
        return Watched(answer)
    sites = inventory.sites

    def line_of(site: int) -> Line | None:
        return sites[site - 1] if 0 < site <= len(sites) else None

    steps, _, last, loop, fault_count, _, _ = _HEAD.unpack_from(record)
    reached = int.from_bytes(record[_REACHED_AT:RECORD_BYTES], "little")
    writers = _WRITER.iter_unpack(record[RECORD_BYTES:])
    faults = list(_FAULT.iter_unpack(record[_HEAD.size : _REACHED_AT]))[: max(fault_count, 0)]
    return Watched(
        answer=answer,
        lines=frozenset(line for n, line in enumerate(sites, 1) if reached >> n & 1),
        steps=max(steps, 0),
        writers=tuple((end, line) for end, site in writers if (line := line_of(site))),
        last=line_of(last),
        endless_loop=line_of(loop),
        faults=tuple(_faults(faults, inventory)),
    )


def _faults(faults: list[tuple[int, ...]], inventory: Inventory) -> Iterator[SeenFault]:
    for number, index, length in faults:
        if not 0 <= number < len(inventory.checks):
            continue
        check = inventory.checks[number]
        name, declared = check.variable.name, (check.line[0], check.variable.line)
        if check.value:
            yield SeenFault(
                check.line,
                f"uses `{check.value}`, which was never set",
                declared,
                f"declares `{name}`, which line {check.line[1]} uses before it is set",
            )
        else:
            yield SeenFault(
                check.line,
                f"uses index {index} of `{name}`, which has only indexes 0 to {length - 1}",
                declared,
                f"declares `{name}`, and line {check.line[1]} goes outside it",
            )
