"""Which of the files that a student handed in are the Python work."""

import posixpath
import sys
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import cast

from grader.assignment.model import Assignment
from grader.basics.text import printable
from grader.languages.file_names import could_be, folded, is_test, safe_name, split_name, suffix_of
from grader.languages.python.outline import imported_modules, is_entry_point, top_level_names
from grader.languages.source_text import convert_source, notebook
from grader.languages.submitted import Submitted
from grader.records.submission import Submission, Unusable, listed

# Python or a test runner would import these unasked.
_HOOKS = frozenset({"conftest", "sitecustomize", "usercustomize"})


def select_submission(
    assignment: Assignment, files: Mapping[str, bytes], *, prefer_top: bool = False
) -> Submission:
    return _Selection(assignment, files, prefer_top=prefer_top).submission(None)


def select_file(
    assignment: Assignment, name: str, data: bytes, list_beside: Callable[[], Mapping[str, bytes]]
) -> Submission:
    files: Mapping[str, bytes] = {name: data}
    try:
        modules = imported_modules(convert_source(name, data)[0])
        if len(assignment.spec.submission.files) > 1 or not all(map(_is_reserved, modules)):
            files = ChainMap({name: data}, cast(dict[str, bytes], list_beside()))
    except Unusable as unusable:
        return unusable.submission
    return _Selection(assignment, files, prefer_top=True).submission(name)


def provided_files(assignment: Assignment) -> dict[str, bytes]:
    """The assignment's own modules and data, which lie beside every submission."""
    spec = assignment.spec
    files = assignment.files_under(spec.course_files) | assignment.by_base_name(spec.build.headers)
    return {name: data for name, data in files.items() if name not in spec.submission.files}


def _is_reserved(module: str) -> bool:
    top = module.partition(".")[0]
    return top in sys.stdlib_module_names or top in _HOOKS


class _Selection(Submitted):
    def __init__(self, assignment: Assignment, files: Mapping[str, bytes], *, prefer_top: bool):
        super().__init__(files)
        self._spec = spec = assignment.spec
        self._prefer_top = prefer_top
        self._provided = provided_files(assignment)
        self._starter = assignment.files_under(spec.starter)
        self._graded = {spec.symbol_of(name).partition(".")[0] for name in spec.functions}
        self._by_folded_path = {folded(path): path for path in reversed(self.paths)}

    def submission(self, given: str | None) -> Submission:
        try:
            if given is not None and suffix_of(given) not in (".py", ".txt", ""):
                raise Unusable("ambiguous", f"Expected Python, and found {given}.")
            return self._clean_copy(self._chosen(given))
        except Unusable as unusable:
            return replace(unusable.submission, rejected_digest=self.digest_of_all_read)

    def _chosen(self, given: str | None) -> dict[str, str]:
        """The name in the copy, by path."""
        required = self._spec.submission.files
        if not required:
            path = given or self._only(self._likeliest(), "The work") or self._refuse("a .py file")
            stem = safe_name(split_name(path)[0].replace(".", "_"), "")
            # Under the name of a standard module, it would import itself in that one's place.
            is_taken = _is_reserved(stem) or f"{stem}.py" in self._provided
            return {path: f"my_{stem}.py" if is_taken else f"{stem}.py"}
        chosen = {} if given is None else {given: self._place_of(given)}
        for name in required:
            if name not in chosen.values():
                chosen[self._find(name, chosen)] = name
        return {path: name for name in required for path in chosen if chosen[path] == name}

    def _place_of(self, given: str) -> str:
        required = self._spec.submission.files
        absent = [name for name in required if not self.named(name)]
        for places in ([name for name in required if could_be(given, name)], required, absent):
            if len(places) == 1:
                return places[0]
        raise Unusable(
            "ambiguous",
            f"{given} could stand for any of {listed(required)}. Rename it, or give its folder.",
        )

    def _find(self, name: str, taken: Mapping[str, str]) -> str:
        named = [path for path in self.named(name) if path not in taken]
        if "/" in name:
            named = [p for p in named if f"/{folded(p)}".endswith(f"/{folded(name)}")] or named
        if self._prefer_top and name in named:
            return name
        worked_on = list(filter(self._holds_work, named))
        if not worked_on and len(self._spec.submission.files) == 1:
            worked_on = list(filter(self._holds_work, self._likeliest(is_sure=bool(named))))
        return self._only(worked_on or named[:1], name) or self._refuse(name)

    def _likeliest(self, *, is_sure: bool = False) -> list[str]:
        """The files that could be the work, whatever their names."""
        own = [path for path in self.paths if not any(could_be(path, n) for n in self._provided)]
        paths = [p for p in own if suffix_of(p) == ".py" and split_name(p)[0] not in _HOOKS]
        if self._spec.suite is not None:
            paths = [] if is_sure else [path for path in paths if not is_test(path)]
        if self._graded:
            fitting = [path for path in paths if self._graded & top_level_names(self.text(path))]
        else:
            fitting = [path for path in paths if is_entry_point(self.text(path))]
        paths = fitting if is_sure else fitting or paths
        imported = {other for path in paths for other in self._imports(path).values()}
        preferences: Iterable[Callable[[str], bool]] = (
            self._holds_work,
            lambda path: not is_test(path),
            lambda path: self._prefer_top and "/" not in path,
            lambda path: bool(self._graded) or path not in imported,
        )
        for preferred in preferences:
            paths = list(filter(preferred, paths)) or paths
        return paths

    def _only(self, paths: list[str], what: str) -> str | None:
        distinct = {self.text(path).rstrip(): path for path in reversed(paths)}
        if len(distinct) > 1:
            rivals = listed(sorted(distinct.values()))
            raise Unusable(
                "ambiguous", f"{what} could be any of {rivals}, and they differ. Keep only one."
            )
        return next(iter(distinct.values()), None)

    def _refuse(self, expected: str) -> str:
        notebooks = [path for path in self.paths if suffix_of(path) == ".ipynb"]
        raise notebook(notebooks[0]) if notebooks else self.missing(expected)

    def _holds_work(self, path: str) -> bool:
        words = self.text(path).encode().split()
        return bool(words) and all(words != data.split() for data in self._starter.values())

    def _imports(self, path: str) -> dict[str, str]:
        """The student's modules that a file imports: each one's path, by its path from the file."""
        found = {}
        for module in imported_modules(self.text(path)):
            dots = len(module) - len(module.lstrip("."))
            parts = [".."] * (dots - 1) + list(filter(None, module.split(".")))
            if _is_reserved(module):
                continue
            # A module of a package names its neighbours from the folder above.
            for up in ("",) if dots else ("", "../"):
                stems = (up + "/".join(parts[:end]) for end in range(1, len(parts) + 1))
                for name in (stem + end for stem in stems for end in (".py", "/__init__.py")):
                    wanted = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
                    if (other := self._by_folded_path.get(folded(wanted))) and other != path:
                        found[name] = other
        return found

    def _clean_copy(self, chosen: dict[str, str]) -> Submission:
        self.notes += [f"{path} was taken as {n}." for path, n in chosen.items() if path != n]
        for path, name in chosen.items():
            if not self._holds_work(path):
                state = "the starter file, unchanged" if self.text(path).strip() else "empty"
                self.notes.append(f"{name} is {state}.")
        origins = {name: path for path, name in chosen.items()}
        waiting = list(origins)
        while waiting:
            importer = waiting.pop()
            for relative, path in self._imports(origins[importer]).items():
                name = posixpath.normpath(posixpath.join(posixpath.dirname(importer), relative))
                is_free = name not in origins and name not in self._provided
                if is_free and not name.startswith("../") and not _is_reserved(name[:-3]):
                    origins[name] = path
                    waiting.append(name)
        sources = {name: self.text(path) for name, path in origins.items()}
        self.note_conversions(origins.values())
        return Submission(
            sources=sources,
            notes=tuple(dict.fromkeys(map(printable, self.notes))),
            origins=origins,
            units=tuple(name for name in chosen.values() if name.endswith(".py")),
        )
