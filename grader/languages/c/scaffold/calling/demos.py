"""Pieces of the reproducer: C that spells out a failed call's inputs and prints its outputs.

They become part of a Jinja template, whose macros are in templates/scaffold/try.c.j2.j2.
"""

import re

from grader.languages.c.scaffold.calling.marshal import counted_member, is_text, loop
from grader.languages.c.scaffold.reading.c_types import (
    Array,
    CType,
    Enum,
    Scalar,
    StructType,
    declare,
)


def standalone(statement: str) -> str:
    """Without the driver's helpers, which a student does not have."""
    statement = re.sub(
        r"wire_clamp\((.*), (?:\w+|\([^()]*\)\w*)\); i\+\+", r"(size_t)\1; i++", statement
    )
    statement = re.sub(r"wire_count_texts\(\(.*?\)(\w+)\)", r"2048 && \1[i] != NULL", statement)
    statement = re.sub(r"wire_length\((\w+)\)", r'(size_t)snprintf(NULL, 0, "%s", \1)', statement)
    return statement.replace("WIRE_ROOM", "2048").replace("WIRE_ZEROED", "{0}")


def given(label: str) -> str:
    return f'inputs["{label}"]'


def literal(ctype: CType, value: str) -> str | None:
    """An initialiser, from the Jinja expression `value`. None for what has no simple one."""
    if is_text(ctype):
        return f"{{{{ {value} | c_string }}}}"
    if isinstance(ctype, Scalar):
        macro = {"char": "character", "bool": "truth", "uint64": "large"}.get(ctype.kind)
        return f"{{{{ {macro}({value}) }}}}" if macro else f"{{{{ {value} }}}}"
    if isinstance(ctype, Enum):
        return f"{{{{ {value} }}}}"
    if isinstance(ctype, Array):
        return list_literal(ctype.target, value)
    if not isinstance(ctype, StructType) or counted_member(ctype):
        return None
    members = [literal(of, f'{value}["{name}"]') for name, of in (ctype.members or {}).items()]
    return None if None in members else "{ " + ", ".join(map(str, members)) + " }"


def list_literal(item: CType, value: str) -> str | None:
    spelled = literal(item, "item")
    if spelled is None:
        return None
    # Expressions, not block tags, end the line, so that the line break after them stays.
    items = "{% for item in " + value + " %}" + spelled + '{{ "" if loop.last else ", " }}'
    return "{ " + items + "{% else %}0{% endfor %} }"


def variable(ctype: CType, name: str, label: str) -> list[str] | None:
    spelled = literal(ctype, given(label))
    return None if spelled is None else [f"{declare(ctype, name)} = {spelled};"]


def printed(label: str, ctype: CType, place: str, length: str | None = None) -> list[str] | None:
    """With a `length`, `ctype` is that of a list's items."""
    lines = _printing(ctype, place if length is None else f"{place}[i]")
    if lines is None:
        return None
    body = lines if length is None else loop(length, lines)
    if len(body) == 1 and (whole := re.fullmatch(r'printf\("(.*?)", (.*)', body[0])):
        return [f'printf("{label}:{whole[1]}\\n", {whole[2]}']
    return [f'printf("{label}:");', *body, 'printf("\\n");']


def _printing(ctype: CType, place: str) -> list[str] | None:
    if is_text(ctype):
        if isinstance(ctype, Array):
            return [f'printf(" \\"%.{ctype.length}s\\"", {place});']
        shown = f'{place} ? {place} : "(NULL)"' if place == "result" else place
        return [f'printf(" \\"%s\\"", {shown});']
    if isinstance(ctype, StructType) and not counted_member(ctype):
        members = [_printing(of, f"({place}).{name}") for name, of in (ctype.members or {}).items()]
        return None if None in members else [line for lines in members for line in lines or ()]
    if isinstance(ctype, Scalar) and ctype.kind == "char":
        return [f"printf(\" '%c'\", {place});"]
    if isinstance(ctype, Scalar) and ctype.is_real:
        return [f'printf(" %.10g", (double){place});']
    if isinstance(ctype, Scalar) and ctype.kind.startswith("uint"):
        return [f'printf(" %llu", (unsigned long long){place});']
    if isinstance(ctype, Scalar | Enum):
        return [f'printf(" %lld", (long long)({place}));']
    return None
