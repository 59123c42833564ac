"""Binding matrices."""

from grader.languages.c.scaffold.calling import extents
from grader.languages.c.scaffold.calling.arrays import allocation, as_passed, declared_item
from grader.languages.c.scaffold.calling.binding import Argument, Binding
from grader.languages.c.scaffold.calling.marshal import loop
from grader.languages.c.scaffold.calling.numbers import bind_value
from grader.languages.c.scaffold.reading.c_types import (
    Array,
    CType,
    Pointer,
    Unsupported,
    declare,
    target_of,
)
from grader.languages.plans import Declared

_GRID_SIDE = (1, 4)


def bind_grid(binding: Binding, grid: Argument) -> None:
    """For `cells[R][C]`, an array of row pointers, or one flat block."""
    marshal, name, row = binding.marshal, grid.name, target_of(grid.type)
    assert row is not None
    item = target_of(row) or row
    sides = [
        _side(binding, grid, size, ctype)
        for size, ctype in zip(extents.grid_sizes(binding, grid), (grid.type, row), strict=True)
    ]
    (rows, outer), (columns, inner) = sides
    cell = f"{name}[i][j]" if target_of(row) else f"{name}[i * {columns} + j]"
    blank = marshal.use("wire_blank")
    count = rows if target_of(row) else f"{rows} * {columns}"
    code = [allocation(row, name, blank, count)]
    if isinstance(row, Pointer):
        code += loop(rows, [f"{name}[i] = ({declare(row)}){blank}({columns} * sizeof **{name});"])

    def each_cell(for_length: str, for_cell: list[str]) -> list[str]:
        def framed(side: str, declared: Declared, body: list[str], counter: str) -> list[str]:
            length = [] if "length" in declared else [for_length.format(side)]
            return [*length, *loop(side, body, counter)]

        return framed(rows, outer, framed(columns, inner, for_cell, "j"), "i")

    declared = {
        "type": "list",
        **outer,
        "of": {"type": "list", **inner, "of": declared_item(binding, item)},
    }
    if grid.use.reads_first or not grid.use.writes:
        code += each_cell(
            "grader_uint(); /* the length, known already */", marshal.read_into(item, cell)
        )
        binding.take(grid.label, declared, code, None)
    else:
        binding.prepare(code, None)
    if grid.use.writes:
        replies = each_cell("grader_put_uint({});", marshal.put(item, cell))
        binding.reply(grid.label, declared, replies, None)
    grid.passed = as_passed(row, name)


def _side(
    binding: Binding, grid: Argument, size: Argument | None, ctype: CType
) -> tuple[str, Declared]:
    """One dimension of a matrix: in C, and as the keys of its list."""
    fixed = ctype.length if isinstance(ctype, Array) else None
    if size is None:
        if length := fixed or (grid.use.reach if ctype is grid.type else None):
            return str(length), {"length": length}
        raise Unsupported(f"nothing tells how many rows and columns `{grid.label}` has")
    if not size.passed:
        bind_value(binding, size, (_GRID_SIDE[0], min(_GRID_SIDE[1], fixed or _GRID_SIDE[1])))
    if size.label not in binding.inputs:
        raise Unsupported(f"`{size.label}` is the length of both a list and a matrix")
    return f"(size_t){size.name}", {"length_from": size.label}
