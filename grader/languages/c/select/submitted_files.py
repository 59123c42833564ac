"""The C and C++ files of one submission, and the clean copy made from them."""

import posixpath
from collections.abc import Iterable, Mapping

from grader.assignment.model import Assignment
from grader.assignment.suffixes import HEADER_SUFFIXES, UNIT_SUFFIXES
from grader.basics.text import printable
from grader.languages.c.project.build_files import is_build_file
from grader.languages.c.select.outline import Include, includes_of
from grader.languages.file_names import (
    folded,
    safe_name,
    split_name,
    suffix_of,
)
from grader.languages.source_text import convert_source
from grader.languages.submitted import Submitted
from grader.records.submission import Submission, Unusable, listed

# `#include <string.h>` never means a student's file of that name.
_STANDARD_HEADERS = (
    "assert complex ctype errno fenv float inttypes limits locale math memory search setjmp "
    "signal stdarg stdbool stddef stdint stdio stdlib string strings time unistd wchar wctype"
)


class SubmittedFiles(Submitted):
    def __init__(self, assignment: Assignment, files: Mapping[str, bytes]):
        super().__init__(files)
        self.spec = assignment.spec
        self._includes: dict[str, list[tuple[Include, str]]] = {}
        build = self.spec.build
        self._headers = assignment.by_base_name(build.headers)
        starter = {
            posixpath.basename(path): content
            for path, content in assignment.files_under(self.spec.starter).items()
        }
        required = [posixpath.basename(path) for path in self.spec.submission.files]
        self._starting_points = {
            name: content
            for name, content in starter.items()
            if (
                name in required if required else suffix_of(name) in UNIT_SUFFIXES + HEADER_SUFFIXES
            )
        }
        self._provided = {
            **{name: data for name, data in starter.items() if name not in self._starting_points},
            **self._headers,
            **assignment.by_base_name(build.main),
        }
        # With the course's own build, files keep their folders and their `#include` lines.
        self.keeps_folders = build.project is not None
        self._starter = assignment.files_under(self.spec.starter)
        self._course: dict[str, list[bytes]] = {}
        for path, content in assignment.files_under(self.spec.course_files).items():
            if path.endswith(UNIT_SUFFIXES + HEADER_SUFFIXES) or is_build_file(path):
                self._course.setdefault(posixpath.basename(path), []).append(content)
        self._provided |= {name: versions[0] for name, versions in self._course.items()}
        for name in required:
            self._provided.pop(name, None)
            self._course.pop(name, None)

    def take_from_starter(self, name: str) -> bool:
        """Lets the starter's file stand in for one that was not handed in, if there is one."""
        if name not in self._starter or name in self._files:
            return False
        self._texts[name], self._changes[name] = convert_source(name, self._starter[name])[0], []
        return True

    def is_provided(self, path: str) -> bool:
        """Whether the assignment supplies this file itself, or a report wrote it."""
        reproducer = posixpath.basename(self.spec.reproducer or "").removesuffix(".j2")
        return any(path in self.named(name) for name in (*self._provided, reproducer) if name)

    def holds_work(self, path: str) -> bool:
        """False of an empty file and of an untouched starter."""
        words = self.text(path).split()
        return bool(words) and all(words != _words(data) for data in self._starting_points.values())

    def included(self, paths: Iterable[str]) -> list[str]:
        """The student's files that these include, directly or not."""
        found: dict[str, None] = {}
        waiting = list(paths)
        while waiting:
            for _, target in self._local_includes(waiting.pop()):
                if target not in found:
                    found[target] = None
                    waiting.append(target)
        return list(found)

    def distinct(self, paths: Iterable[str]) -> list[str]:
        """One of each set of copies. Copies of a file differ if what they include differs."""
        first: dict[tuple[str, ...], str] = {}
        for path in paths:
            texts = tuple(self.text(each).rstrip() for each in (path, *self.included([path])))
            first.setdefault(texts, path)
        return list(first.values())

    def clean_copy(self, chosen: Mapping[str, str], units: Iterable[str]) -> Submission:
        """`chosen` gives the name in the copy for each path. What they include comes along.

        The copy is one flat folder, so every source finds the assignment's headers beside it.
        """
        names = dict(chosen)
        for path in self.included(chosen):
            if path not in names:
                names[path] = self.free_name(*split_name(path), taken=names.values())
        sources = {name: self._with_includes_renamed(path, names) for path, name in names.items()}
        self.note_conversions(names)
        self._note_changed_provided_files(names)
        return Submission(
            sources=sources,
            notes=tuple(dict.fromkeys(map(printable, self.notes))),
            origins={name: path for path, name in names.items()},
            units=tuple(names[path] for path in units),
        )

    def free_name(self, stem: str, suffix: str, taken: Iterable[str]) -> str:
        used = {folded(name) for name in (*taken, *self._provided)}
        name = safe_name(stem, suffix)
        stem, suffix = posixpath.splitext(name)
        number = 1
        while folded(name) in used:
            number += 1
            name = f"{stem}_{number}{suffix}"
        return name

    def _local_includes(self, path: str) -> list[tuple[Include, str]]:
        if path not in self._includes:
            includes = includes_of(self.text(path))
            distinct = {(each.name, each.quoted): each for each in includes}
            targets = {key: self._resolve(path, each) for key, each in distinct.items()}
            found = ((each, targets[each.name, each.quoted]) for each in includes)
            self._includes[path] = [(each, target) for each, target in found if target]
        return self._includes[path]

    def _resolve(self, path: str, include: Include) -> str | None:
        wanted = include.name.replace("\\", "/")
        stem, suffix = split_name(wanted)
        standard = not suffix or "/" in wanted or stem.lower() in _STANDARD_HEADERS.split()
        if (standard and not include.quoted) or self._provided_header(include):
            return None
        if posixpath.basename(wanted) in self._course:
            return None
        folder = posixpath.dirname(path)
        literal = posixpath.normpath(posixpath.join(folder, wanted))
        matches = [other for other in self.named(wanted) if other != path]
        if literal in matches:
            return literal
        if standard and not suffix:
            return None

        def nearness(other: str) -> tuple[bool, bool, int]:
            shared = posixpath.commonprefix([f"{folder}/", other]).count("/")
            ends_alike = f"/{folded(other)}".endswith(f"/{folded(wanted)}")
            return folded(other) == folded(literal), ends_alike and "/" in wanted, shared

        best = max(map(nearness, matches), default=None)
        nearest = [other for other in matches if nearness(other) == best]
        if len({self.text(other) for other in nearest}) > 1:
            raise Unusable(
                "ambiguous",
                f"{path} includes {include.name}, which could be any of {listed(nearest)}. "
                "They differ: keep only one.",
            )
        return nearest[0] if nearest else None

    def _provided_header(self, include: Include) -> str | None:
        wanted = folded(posixpath.basename(include.name.replace("\\", "/")))
        return next((name for name in self._headers if folded(name) == wanted), None)

    def _with_includes_renamed(self, path: str, names: Mapping[str, str]) -> str:
        text = self.text(path)
        targets = dict(self._local_includes(path))
        pieces, position = [], 0
        for include in includes_of(text):
            if include in targets:
                found, name = targets[include], names[targets[include]]
            elif include.quoted and (header := self._provided_header(include)):
                found = name = header
            else:
                continue
            is_in_place = name in self.spec.submission.files and self.keeps_folders
            if is_in_place and f"/{name}".endswith(f"/{include.name}"):
                continue
            if posixpath.basename(include.name) != posixpath.basename(found):
                self.notes.append(f"{path} includes {include.name}, which was taken to be {found}.")
            relative = posixpath.relpath(f"/{name}", posixpath.dirname(f"/{names[path]}"))
            pieces += [text[position : include.span[0]], f'"{relative}"']
            position = include.span[1]
        return "".join(pieces) + text[position:]

    def _note_changed_provided_files(self, used: Mapping[str, str]) -> None:
        for name, content in sorted(self._provided.items()):
            paths = (path for path in self.named(name) if path not in used)
            versions = self._course.get(name, [content])
            edited = (path for path in paths if not any(self._same(path, v) for v in versions))
            if changed := next(edited, None):
                self.notes.append(
                    f"{changed} differs from the assignment's own {name}, and was ignored."
                )

    def _same(self, path: str, content: bytes) -> bool:
        try:
            data = self._files[path]
            return data == content or _words(data) == _words(content)
        except Unusable:
            return False


def _words(data: bytes) -> list[str]:
    return convert_source("", data)[0].split()
