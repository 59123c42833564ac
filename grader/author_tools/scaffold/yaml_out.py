"""Writing values as compact YAML, laid out as a person would."""

import json
import re
from collections.abc import Mapping
from typing import Any

WIDTH = 100
_PLAIN = re.compile(r"(?:[A-Za-z_]|-[A-Za-z])[\w.+=/-]*(?: [\w.+=/-]+)*", re.ASCII)
# Editors read these as something other than text.
_SPECIAL = {"null", "true", "false", "yes", "no", "on", "off"}


def flow(value: Any) -> str:
    """On one line."""
    if isinstance(value, Mapping):
        if list(value) == ["type"] and isinstance(value["type"], _TypeName):
            return flow(value["type"])
        return "{" + ", ".join(f"{flow(key)}: {flow(of)}" for key, of in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(flow, value)) + "]"
    if not isinstance(value, str):
        return json.dumps(value)
    if _PLAIN.fullmatch(value) and value.lower() not in _SPECIAL:
        return value
    return '"' + "".join(map(_escaped, value)) + '"'


def _escaped(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    if character.isprintable():
        return character
    return {"\n": "\\n", "\t": "\\t"}.get(character) or f"\\U{ord(character):08x}"


class _TypeName(str):
    """Tells a type's `type` key from a struct's member of that name."""


def as_type(declared: Mapping[str, Any]) -> dict[str, Any]:
    """Lets a type without other keys be written as its bare name."""
    marked = {key: value for key, value in declared.items() if (key, value) != ("min_length", 0)}
    marked["type"] = _TypeName(declared["type"])
    marked |= {key: as_type(declared[key]) for key in ("of", "keys") if key in declared}
    if "fields" in declared:
        marked["fields"] = {name: as_type(member) for name, member in declared["fields"].items()}
    return marked


def block(mapping: Mapping[str, Any], indent: int = 0) -> str:
    """A key to a line. A value stays on that line if it fits and is not a list of mappings."""
    lines, margin = [], " " * indent
    for key, value in mapping.items():
        head = f"{margin}{flow(key)}:"
        line = f"{head} {flow(value)}"
        is_list = isinstance(value, list | tuple)
        is_form = is_list and key == "stdin" and len(line) <= WIDTH
        if (
            is_list
            and value
            and not is_form
            and (isinstance(value[0], Mapping) or len(line) > WIDTH)
        ):
            lines += [head, *(f"{margin}  - {flow(item)}" for item in value)]
        elif isinstance(value, Mapping) and (len(line) > WIDTH or key in ("inputs", "outputs")):
            lines += [head, block(value, indent + 2)]
        else:
            lines.append(line)
    return "\n".join(lines)
