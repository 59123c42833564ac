"""Gradescope's "Export Submissions": a folder for each, and one YAML file that names them."""

import base64
import re
from contextlib import suppress
from typing import Any

import yaml

from grader.basics.text import decode_saved_text
from grader.errors import UsageError
from grader.intake.attempt import Attempt, Layout
from grader.intake.dates import date_or_none
from grader.intake.student import Person
from grader.intake.tree import File, Node

METADATA = "submission_metadata.yml"
MAX_METADATA_MB = 500

# Nearly all of the file, and of no use here: the results of every attempt.
_RESULTS = re.compile(r"^  :(?:results|history):.*\n(?:(?:   .*|  - .*| *)\n)*", re.MULTILINE)
_DOCUMENT_MARK = re.compile(r"^(?:\.\.\.|---)(?: .*)?$", re.MULTILINE)
_ENTRY_START = re.compile(r"^(?=submission_\d+:)", re.MULTILINE)


class _Loader(getattr(yaml, "CBaseLoader", yaml.BaseLoader)):  # type: ignore[misc]
    """Reads every scalar as text, so that ids keep their zeros and Ruby's tags do no harm."""


def _binary(_loader: Any, node: yaml.Node) -> str:
    return decode_saved_text(base64.b64decode(str(node.value)))[0]


_Loader.add_constructor("!binary", _binary)
_Loader.add_constructor("tag:yaml.org,2002:binary", _binary)


def read_gradescope(nodes: list[Node]) -> Layout | None:
    file = next((node for node in nodes if node.name == METADATA), None)
    if not isinstance(file, File):
        return None
    if file.size > MAX_METADATA_MB * 2**20:
        raise UsageError(f"{METADATA} is over the limit of {MAX_METADATA_MB} MB.")
    entries = _entries(decode_saved_text(file.read(file.size))[0])
    others = {node.name: node for node in nodes if node is not file}
    attempts = []
    for place, entry in entries.items():
        if owners := _owners(_field(entry, "submitters")):
            node = others.pop(place, None)
            when = date_or_none(_text(entry, "created_at"))
            attempts.append(Attempt(owners, place, [node] if node else [], when, wrapped=True))
    if others and not attempts:
        raise UsageError(
            f"{METADATA} names no student, so the export is damaged. Download it again, or "
            "remove that file to grade the folders under their own names."
        )
    return Layout("Gradescope", attempts, list(others.values()))


def _entries(text: str) -> dict[str, Any]:
    whole = _DOCUMENT_MARK.sub("", re.sub(r"\r\n?", "\n", text)) + "\n"
    brief = _RESULTS.sub("", whole)
    # The brief text fails if an alias refers to something that was cut out of it.
    entries = _mapping(brief) or _mapping(whole)
    if not entries:
        # One entry that cannot be read costs only that student's name.
        for part in _ENTRY_START.split(brief):
            entries |= _mapping(part)
    return entries


def _mapping(text: str) -> dict[str, Any]:
    with suppress(yaml.YAMLError, ValueError, RecursionError):
        if isinstance(loaded := yaml.load(text, _Loader), dict):
            return loaded
    return {}


def _owners(submitters: Any) -> dict[str, Person]:
    people = [
        Person(name=_text(each, "name"), email=_text(each, "email"), sid=_text(each, "sid"))
        for each in (submitters if isinstance(submitters, list) else ())
    ]
    return {key: p for p in people if (key := p.email.lower() or p.sid or p.name)}


def _field(entry: Any, key: str) -> Any:
    return entry.get(f":{key}", entry.get(key)) if isinstance(entry, dict) else None


def _text(entry: Any, key: str) -> str:
    value = _field(entry, key)
    return value.strip() if isinstance(value, str) and value not in ("~", "null") else ""
