"""The languages by name, each imported only when an assignment or a file needs it."""

from collections.abc import Mapping
from importlib import import_module

from grader.assignment.model import Assignment
from grader.assignment.spec import AssignmentSpec
from grader.assignment.suffixes import HEADER_SUFFIXES, PYTHON_SUFFIXES, UNIT_SUFFIXES
from grader.languages.file_names import suffix_of
from grader.languages.protocol import Language
from grader.records.submission import Submission

# A folder of this package, with the keys under `build` that choose it and its files' suffixes.
LANGUAGES = {
    "c": (("c", "cpp"), (*UNIT_SUFFIXES, *HEADER_SUFFIXES)),
    "python": (("python",), PYTHON_SUFFIXES),
}


def language_named(name: str) -> Language:
    language: Language = import_module(f"grader.languages.{name}.language").LANGUAGE
    return language


def language_for(spec: AssignmentSpec) -> Language:
    chosen = {
        suffixes: language_named(name)
        for name, (keys, suffixes) in LANGUAGES.items()
        if any(getattr(spec.build, key) for key in keys)
    }
    if len(chosen) == 1:
        return chosen.popitem()[1]
    from grader.languages.mixed import MixedLanguage

    return MixedLanguage(chosen)


def language_of_file(path: str) -> Language | None:
    chosen = (name for name, (_, suffixes) in LANGUAGES.items() if suffix_of(path) in suffixes)
    return next(map(language_named, chosen), None)


def select_submission(
    assignment: Assignment, files: Mapping[str, bytes], *, prefer_top: bool = False
) -> Submission:
    return language_for(assignment.spec).select(assignment, files, prefer_top=prefer_top)
