"""The downloads of Moodle, Blackboard and Brightspace, read from the names of their files."""

import posixpath
import re
from dataclasses import replace
from datetime import datetime
from itertools import pairwise

from grader.basics.text import decode_saved_text
from grader.intake.attempt import Attempt, Layout
from grader.intake.dates import date_or_none, parse_lms_date
from grader.intake.student import Person, Student
from grader.intake.tree import File, Folder, Node
from grader.records.submission import Unusable

MAX_RECEIPT_BYTES = 2**20

_MOODLE = re.compile(r"(?P<name>.+?)_(?:(?P<id>\d+)_)?assignsubmission_[a-z]+_?(?P<file>.*)")
# The word for "attempt" is in the site's language.
_BLACKBOARD = re.compile(
    r"(?P<owner>.+?_.+?)_[^\W\d_]+_(?P<day>\d{4}-\d\d-\d\d)-(?P<time>\d\d-\d\d-\d\d)"
    r"(?:_(?P<file>.+)|\.txt)"
)
_RECEIPT_NAME = re.compile(r"[^:\n]*:\s*(?P<name>.*?)\s*\((?P<login>[^()\n]+)\)\s*")
_BRIGHTSPACE = re.compile(
    r"(?P<user>\d+)-\d+ - (?:(?P<sid>\w*\d\w*) - )?(?P<name>.+?) ?"
    r"- (?P<when>(?:(?! - ).)*\b\d{4}\b(?:(?! - ).)*?)(?: - (?P<file>.+)|(?P<zip>\.zip))?"
)


def read_moodle(nodes: list[Node]) -> Layout:
    attempts: dict[str, Attempt] = {}
    matches, strays = _matching(_MOODLE, nodes)
    for node, match in matches:
        key = "_".join(filter(None, (match["name"], match["id"])))
        person = Person(name=match["name"], moodle_id=match["id"] or "")
        attempt = attempts.setdefault(key, Attempt({key: person}, node.name, wrapped=True))
        _add(attempt, node, match["file"])
    return Layout("Moodle", list(attempts.values()), strays)


def moodle_folder(student: Student) -> str | None:
    """The folder in which Moodle takes this student's feedback files, or their team's."""
    matches = [
        m for name in student.entries or [student.upload or ""] if (m := _MOODLE.match(name))
    ]
    if not matches:
        return None
    folders = [m[0] for m in matches if not m["file"] and "_assignsubmission_file" in m[0]]
    owner = matches[0][0].partition("_assignsubmission_")[0]
    return folders[0] if folders else f"{owner}_assignsubmission_file"


def read_brightspace(nodes: list[Node]) -> Layout:
    attempts: dict[tuple[str, datetime | None], Attempt] = {}
    matches, strays = _matching(_BRIGHTSPACE, [n for n in nodes if n.name != "index.html"])
    for node, match in matches:
        key, when = f"{match['name']}_{match['user']}", parse_lms_date(match["when"])
        if when is not None:
            when = when.replace(second=0)
        owners = {key: Person(name=match["name"], sid=match["sid"] or "")}
        # Attempts whose dates cannot be read have no order, so they count as one.
        attempt = attempts.setdefault(
            (key, when), Attempt(owners, node.name, [], when, wrapped=True)
        )
        _add(attempt, node, match["file"])
    return Layout("Brightspace", list(attempts.values()), strays)


def read_blackboard(nodes: list[Node]) -> Layout:
    matches, _ = _matching(_BLACKBOARD, nodes)
    unclaimed = {node.name: node for node in nodes}
    # Both the title and a username can hold underscores. The title is what all names share.
    title = posixpath.commonprefix([match["owner"] for _, match in matches]).rpartition("_")[0]
    people = {
        match["owner"]: Person(login=match["owner"][len(title) + 1 :]) for _, match in matches
    }
    if not title:
        people = {owner: Person(login=owner) for owner in people}
    held: dict[tuple[str, str], tuple[str, list[Node]]] = {}
    # Receipts go first, as they know the names that the download has mangled.
    for node, match in sorted(matches, key=lambda pair: pair[1]["file"] is not None):
        if unclaimed.pop(node.name, None) is None:
            continue
        when = f"{match['day']} {match['time'].replace('-', ':')}"
        _, files = held.setdefault((match["owner"], when), (node.name, []))
        if match["file"]:
            files.append(_renamed(node, match["file"]))
            continue
        lines = _receipt_lines(node)
        named = _RECEIPT_NAME.fullmatch(lines[0]) if lines else None
        if named and match["owner"].endswith(f"_{named['login']}"):
            people[match["owner"]] = Person(name=named["name"], login=named["login"])
        values = [line.partition(":")[2].strip() for line in lines]
        for original, stored in pairwise(values):
            # A student's comment is in the receipt too, and must not claim another's file.
            if original and stored.startswith(node.name[:-4]) and stored in unclaimed:
                files.append(_renamed(unclaimed.pop(stored), re.split(r"[/\\]", original)[-1]))
    attempts = [
        Attempt({people[owner].login: people[owner]}, place, files, date_or_none(when))
        for (owner, when), (place, files) in held.items()
    ]
    return Layout("Blackboard", attempts, list(unclaimed.values()))


def _receipt_lines(node: Node) -> list[str]:
    try:
        data = node.read(MAX_RECEIPT_BYTES) if isinstance(node, File) else b""
    except Unusable:
        # The file names alone still tell whose work it is.
        return []
    return decode_saved_text(data)[0].splitlines()


def _matching(
    pattern: re.Pattern[str], nodes: list[Node]
) -> tuple[list[tuple[Node, re.Match[str]]], list[Node]]:
    tried = [(node, pattern.fullmatch(node.name)) for node in nodes]
    return [(n, match) for n, match in tried if match], [n for n, match in tried if not match]


def _add(attempt: Attempt, node: Node, file_name: str | None) -> None:
    """Adds a student's folder, or one file of a download that has no folders."""
    attempt.entries.append(node.name)
    if isinstance(node, Folder) and not file_name:
        attempt.nodes.append(node)
    else:
        attempt.nodes.append(_renamed(node, file_name or node.name))
        attempt.wrapped = False


def _renamed(node: Node, name: str) -> Node:
    return replace(node, name=name)
