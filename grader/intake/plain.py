"""A class with no LMS behind it: a folder, an archive or a file for each student."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace

from grader.assignment.model import Assignment
from grader.assignment.suffixes import HEADER_SUFFIXES, SOURCE_SUFFIXES
from grader.intake.archives import is_archive, without_archive_suffix
from grader.intake.attempt import Attempt, Layout
from grader.intake.student import Person
from grader.intake.tree import OUTSIDE, File, Folder, Node
from grader.languages.file_names import could_be, split_name, suffix_of
from grader.languages.registry import LANGUAGES, language_of_file
from grader.languages.source_text import MAX_SOURCE_MB, convert_source
from grader.records.submission import Unusable

_PROJECT_FOLDERS = ("src", "source", "include", "lib", "test", "tests", "build", "bin", "debug")


def read_plain(assignment: Assignment | None, nodes: list[Node]) -> Layout:
    required = _required_names(assignment)
    provided = _provided_names(assignment) if assignment and required else []
    title = assignment.spec.name if assignment else ""
    joined = {} if required else _parts_of_programs(nodes)
    attempts: dict[str, Attempt] = {}
    strays = []
    for node in nodes:
        if node.name == OUTSIDE or any(could_be(node.name, n) for n in provided):
            strays.append(node)
            continue
        claim = joined.get(node.name) or _owner_of(
            node, required, provided, title, _suffixes(assignment)
        )
        if claim is None:
            strays.append(node)
            continue
        key, name = claim
        attempt = attempts.setdefault(key, Attempt({key: Person()}, node.name, wrapped=True))
        attempt.nodes.append(replace(node, name=name))
    # A header alone is nobody's submission.
    for key, attempt in list(attempts.items()):
        if all(isinstance(n, File) and suffix_of(n.name) in HEADER_SUFFIXES for n in attempt.nodes):
            strays += [replace(attempts.pop(key).nodes[0], name=attempt.place)]
    has_folders = any(isinstance(node, Folder) for node in nodes)
    kind = "folder of folders" if has_folders else "folder of files"
    return Layout(kind, list(attempts.values()), strays)


def is_one_submission(assignment: Assignment | None, nodes: list[Node]) -> bool:
    """Whether these are the contents of one student's folder, rather than of a class's."""
    folders = [node.name.lower() for node in nodes if isinstance(node, Folder)]
    own_folders = (*_PROJECT_FOLDERS, *_required_folders(assignment))
    if sum(name not in own_folders for name in folders) > 1:
        return False
    names = [node.name for node in nodes if isinstance(node, File)]
    required = _required_names(assignment)
    students = [
        attempt
        for attempt in read_plain(assignment, nodes).attempts
        if not any(could_be(attempt.place, wanted) for wanted in required)
    ]
    if required and any(could_be(name, wanted) for name in names for wanted in required):
        return len(students) < 2 or all(s.place.lower() in own_folders for s in students)
    if not required and sum(_has_main(node) for node in nodes) == 1:
        return not any(map(is_archive, names))
    return len([s for s in students if s.place.lower() not in own_folders]) < 2


def _suffixes(assignment: Assignment | None) -> list[str]:
    """Of the assignment's language, so that a script beside a class in C is no student."""
    return (
        [
            suffix
            for keys, suffixes in LANGUAGES.values()
            if any(getattr(assignment.spec.build, key) for key in keys)
            for suffix in suffixes
        ]
        if assignment
        else list(SOURCE_SUFFIXES)
    )


def _required_names(assignment: Assignment | None) -> list[str]:
    paths = assignment.spec.submission.files if assignment else ()
    return [posixpath.basename(path) for path in paths]


def _required_folders(assignment: Assignment | None) -> list[str]:
    paths = assignment.spec.submission.files if assignment else ()
    return [path.partition("/")[0].lower() for path in paths if "/" in path]


def _provided_names(assignment: Assignment) -> list[str]:
    build = assignment.spec.build
    paths = (*build.headers, *build.main, *assignment.files_under(assignment.spec.starter))
    return sorted({posixpath.basename(path) for path in paths} - set(_required_names(assignment)))


def _owner_of(
    node: Node, required: list[str], provided: list[str], title: str, suffixes: Sequence[str]
) -> tuple[str, str] | None:
    """The student that an entry is named for, and what the student would have called it."""
    if isinstance(node, Folder):
        return node.name, node.name
    if is_archive(node.name) or re.search(r"\.(rar|7z)$", node.name, re.IGNORECASE):
        return re.sub(r"(?i)\.(rar|7z)$", "", without_archive_suffix(node.name)), node.name
    stem, suffix = split_name(node.name)
    is_source = suffix.lower() in suffixes
    usual_names = [*required, *provided]
    if is_source and title and not required:
        usual_names.append(title + suffix)
    for name in usual_names:
        known_stem, known_suffix = split_name(name)
        known = re.escape(known_stem)
        match = re.fullmatch(rf"(.+?)[ _.-]+{known}|{known}[ _.-]+(.+)", stem, re.IGNORECASE)
        if match and suffix.lower() == known_suffix.lower():
            return match[1] or match[2], name
    if len(required) == 1 and suffix.lower() == suffix_of(required[0]):
        return stem, required[0]
    if is_source or (node.is_link and not suffix):
        return stem, node.name
    return None


def _parts_of_programs(nodes: list[Node]) -> dict[str, tuple[str, str]]:
    """Files such as `one_main.cpp` and `one_hand.cpp`: one prefix, and one `main` among them."""
    by_prefix: dict[str, list[Node]] = {}
    for node in nodes:
        is_source = suffix_of(node.name) in SOURCE_SUFFIXES
        if isinstance(node, File) and is_source and "_" in node.name:
            by_prefix.setdefault(node.name.rpartition("_")[0], []).append(node)
    return {
        file.name: (prefix, file.name.rpartition("_")[2])
        for prefix, files in by_prefix.items()
        if len(files) > 1
        and any(suffix_of(each.name) in HEADER_SUFFIXES for each in files)
        and sum(map(_has_main, files)) == 1
        for file in files
    }


def _has_main(node: Node) -> bool:
    language = language_of_file(node.name)
    if not isinstance(node, File) or language is None or suffix_of(node.name) in HEADER_SUFFIXES:
        return False
    try:
        text, _ = convert_source(node.name, node.read(MAX_SOURCE_MB * 2**20))
    except Unusable:
        # Someone's unreadable program, which must stay a submission of its own.
        return True
    return language.is_entry_point(node.name, text)
