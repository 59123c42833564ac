"""The normal form of a submission's files, each read by its own language."""

from collections.abc import Mapping

from grader.assignment.suffixes import SOURCE_SUFFIXES
from grader.languages.file_names import suffix_of
from grader.languages.normal_form import NormalForm
from grader.languages.registry import language_of_file


def is_source(file: str) -> bool:
    return suffix_of(file) in SOURCE_SUFFIXES


def normal_form_of(files: Mapping[str, str]) -> NormalForm:
    form = NormalForm()
    for file in filter(is_source, sorted(files)):
        if language := language_of_file(file):
            language.lower(form, file, files[file])
    return form
