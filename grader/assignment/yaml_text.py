"""Reading YAML strictly: scalars stay the text that was typed, and every value keeps its line."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from grader.assignment.record import Record
from grader.basics.text import closest_word, count_of, did_you_mean, read_saved_text
from grader.errors import AssignmentError

MAX_BYTES = 4 << 20
# Aliases can make a small file stand for a huge one.
MAX_VALUES = 300_000
MAX_DEPTH = 60
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = ("", "null", "NULL", "Null")

Location = tuple[str | int, ...]
R = TypeVar("R", bound=Record)


@dataclass
class Document:
    """Data from one or more files, and the errors found in it so far."""

    data: Any = None
    places: dict[Location, tuple[Path, int]] = field(default_factory=dict)
    errors: list[tuple[Path, int, str]] = field(default_factory=list)
    # Each time that an alias or a merge repeats a value counts.
    values_read: int = 0

    def place(self, location: Location) -> tuple[Path, int]:
        while location not in self.places:
            location = location[:-1]
        return self.places[location]

    def complain(self, location: Location, message: str) -> None:
        self.errors.append((*self.place(location), message))

    def raise_errors(self) -> None:
        lines = [f"{path}:{line}: {text}" for path, line, text in sorted(set(self.errors))]
        if len(lines) > 1:
            lines.insert(0, f"{count_of(len(lines), 'mistake')}:")
        if lines:
            raise AssignmentError("\n".join(lines))


def load_record(path: Path, record_type: type[R]) -> R:
    document = read_document(path)
    record = validate(document, record_type)
    document.raise_errors()
    return record


def read_document(path: Path, unsaved: Mapping[Path, bytes] | None = None) -> Document:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise AssignmentError(f"{path}: cannot be read: {error.strerror}") from None
    content = unsaved.get(path.resolve(), content) if unsaved else content
    if len(content) > MAX_BYTES:
        raise AssignmentError(f"{path}: larger than {MAX_BYTES >> 20} MB; split it")
    text = authors_text(path, content).rstrip("\x1a")
    document = Document(places={(): (path, 1)})
    try:
        _refuse_deep_nesting(text, path)
        root = yaml.compose(text, _LOADER)
    except yaml.YAMLError as error:
        raise AssignmentError(_syntax_message(error, path, text)) from None
    if root is not None:
        document.data = _plain(root, (), path, document)
    return document


def authors_text(path: Path, content: bytes) -> str:
    """The text of an author's file. A guessed encoding can change an answer, so it warns."""
    saved = read_saved_text(content)
    for note in saved.notes(str(path)):
        warnings.warn(note, UnicodeWarning, stacklevel=1)
    return saved.text


def _refuse_deep_nesting(text: str, path: Path) -> None:
    """The C composer recurses, and would overflow its stack; the parser does not."""
    if text.count("[") + text.count("{") + text.count("- ") < 5000:
        return
    depth = 0
    for event in yaml.parse(text, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise AssignmentError(f"{path}: nested more than {MAX_DEPTH} deep; flatten it")


def _syntax_message(error: yaml.YAMLError, path: Path, text: str) -> str:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return f"{path}: not a text file that YAML can read; save it as plain UTF-8"
    number = error.problem_mark.line
    line = "".join(text.split("\n")[number : number + 1])
    remedy = "check the indentation, and quote text that holds a colon or starts with a sign"
    if "\t" in line or "\xa0" in line:
        remedy = "indent with plain spaces, not tabs or no-break spaces"
    return f"{path}:{number + 1}: not valid YAML ({error.problem}); {remedy}"


def _plain(node: yaml.Node, location: Location, path: Path, document: Document) -> Any:
    document.places.setdefault(location, (path, node.start_mark.line + 1))
    document.values_read += 1
    if document.values_read > MAX_VALUES or len(location) > MAX_DEPTH:
        raise AssignmentError(
            f"{path}: holds more than {MAX_VALUES:,} values or nests more than {MAX_DEPTH} deep; "
            "check its aliases, or generate the inputs"
        )
    if isinstance(node, yaml.ScalarNode):
        return None if not node.style and node.value in _NULLS else node.value
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, (*location, n), path, document) for n, item in enumerate(node.value)]
    mapping: dict[str, Any] = {}
    parents: list[dict[str, Any]] = []
    for key, value in node.value:
        line = key.start_mark.line + 1
        if not isinstance(key, yaml.ScalarNode):
            document.errors.append((path, line, "a key must be plain text; quote it"))
        elif key.value == "<<":
            merged = _plain(value, (*location, "<<"), path, document)
            for parent in merged if isinstance(merged, list) else [merged]:
                if isinstance(parent, dict):
                    parents.append(parent)
                else:
                    document.errors.append((path, line, '"<<" needs the alias of a mapping'))
        elif key.value in mapping:
            document.errors.append((path, line, f'"{key.value}" is given twice; remove one'))
        else:
            document.places[(*location, key.value)] = (path, line)
            mapping[key.value] = _plain(value, (*location, key.value), path, document)
    return {name: item for each in (*reversed(parents), mapping) for name, item in each.items()}


def validate(document: Document, record_type: type[R]) -> R:
    """The record. Unknown keys are noted and mended, so that later checks can still run."""
    while True:
        try:
            return record_type.model_validate(document.data)
        except ValidationError as error:
            # pydantic also calls a list too short when it is only its items that are refused.
            details = [
                each
                for each in error.errors()
                if each["type"] != "too_short" or len(each["input"]) < each["ctx"]["min_length"]
            ]
        unknown = [detail for detail in details if detail["type"] == "extra_forbidden"]
        for detail in unknown:
            _mend_unknown_key(document, record_type, detail["loc"])
        if not unknown:
            # A union reports once for each of its members.
            by_place = {_in_data(document.data, detail): detail for detail in reversed(details)}
            for location, detail in by_place.items():
                document.complain(location, _explain(detail, location))
            document.raise_errors()


def _mend_unknown_key(document: Document, root: type[Record], location: Location) -> None:
    holder, annotation = document.data, root
    for step in location[:-1]:
        holder, annotation = holder[step], _member(annotation, step)
    key, known = str(location[-1]), _keys(_without_none(annotation))
    suggestion = did_you_mean(key, known) or " (docs/keys.md lists the keys)"
    document.complain(location, f'unknown key "{key}"{suggestion}')
    value = holder.pop(key)
    if meant := closest_word(key, known):
        holder.setdefault(meant, value)


def _keys(record: Any) -> dict[str, Any]:
    return {about.alias or name: about.annotation for name, about in record.model_fields.items()}


def _without_none(annotation: Any) -> Any:
    return get_args(annotation)[0] if get_origin(annotation) in (Union, UnionType) else annotation


def _member(annotation: Any, step: str | int) -> Any:
    annotation = _without_none(annotation)
    if get_origin(annotation) is None:
        return _keys(annotation)[str(step)]
    return get_args(annotation)[get_origin(annotation) is dict]


def _in_data(data: Any, detail: ErrorDetails) -> Location:
    """The error's location, without the steps that name a member of a union."""
    if detail["type"] == "missing":
        return detail["loc"]
    location: Location = ()
    for step in detail["loc"]:
        is_item = isinstance(data, list) and isinstance(step, int)
        if is_item or (isinstance(data, dict) and step in data):
            location, data = (*location, step), data[step]
    return location


def _explain(detail: ErrorDetails, location: Location) -> str:
    names = [step for step in location if isinstance(step, str)]
    subject = f'"{names[-1]}"' if names else "the file"
    kind, given = detail["type"], detail["input"]
    if kind == "missing":
        return f"the key {subject} is missing; add it"
    if given is None:
        return f"{subject} is empty; give it a value"
    if location == ("format",) and kind == "less_than_equal":
        return f"format {given} is newer than this grader reads; upgrade grader"
    if kind == "literal_error":
        choices = detail["ctx"]["expected"].split("'")[1::2]
        return f'{subject} cannot be "{given}"{did_you_mean(str(given), choices)}'
    if kind in ("model_type", "dict_type", "model_attributes_type"):
        return f'{subject} must hold keys and values, as in "key: value"'
    if kind == "tuple_type":
        return f"{subject} must be a list, as in [first, second]"
    if kind == "too_short":
        return f"{subject} needs at least {count_of(detail['ctx']['min_length'], 'item')}"
    if kind == "string_type":
        return f"{subject} must be text; quote it"
    if kind in ("float_parsing", "int_parsing"):
        wanted = "a number such as 2.5" if kind == "float_parsing" else "a whole number"
        return f'{subject} must be {wanted}, not "{given}"'
    return f"{subject}: {detail['msg'].removeprefix('Value error, ').replace('Input', 'it', 1)}"
