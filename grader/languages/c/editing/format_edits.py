"""The small changes to a call of printf or scanf."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from grader.languages.c.editing.changes import Change, replacing, splice
from grader.languages.c.editing.variables import Scope, kind_of
from grader.languages.c.syntax import text_of

_CONVERSION = re.compile(r"%[-+ #0*\d]*(?:\.\d+)?[hlLz]*[diufgecs]")
_LAST_CHARACTER = re.compile(r"(?:\\.|[ .,:!])$")


def format_changes(function: str, arguments: Sequence[Node], scope: Scope) -> Iterator[Change]:
    literal = next((each for each in arguments if each.type == "string_literal"), None)
    if literal is None or not text_of(literal).startswith('"'):
        return
    text = text_of(literal)[1:-1]
    if function.endswith("scanf"):
        values = [each for each in arguments if (k := kind_of(each, scope)) and k.is_number]
        if values:
            yield Change("format", tuple(splice(each, f"&{text_of(each)}") for each in values))
        others = _read_formats(text)
    elif function.endswith("printf"):
        others = _printed_formats(text)
    else:
        return
    for other in dict.fromkeys(others):
        yield from [replacing("format", literal, f'"{other}"')] * (other != text)


def _read_formats(text: str) -> Iterator[str]:
    yield " ".join(_CONVERSION.findall(text))
    yield text.replace("%c", " %c")
    yield text + " "
    for old, new in (("d", "f"), ("d", "lf"), ("f", "lf"), ("lf", "f"), ("f", "d"), ("d", "ld")):
        yield text.replace(f"%{old}", f"%{new}")


def _printed_formats(text: str) -> Iterator[str]:
    bare = _LAST_CHARACTER.sub("", text)
    yield from (text + " ", text + "\\n", bare, bare + " ", bare + "\\n", "\\n" + text)
    yield re.sub(r"^(?:\\n| )+", "", text)
    yield text.replace("/n", "\\n")
    for old, new in (("d", "c"), ("c", "d"), ("d", "ld"), ("d", "f"), ("f", "d")):
        yield text.replace(f"%{old}", f"%{new}")
    for places in range(7):
        yield re.sub(r"%[\d.]*l?f", f"%.{places}f", text)
