"""The normal form of a submission's files, each read by its own language."""

from collections.abc import Mapping

from grader.assignment.suffixes import PYTHON_SUFFIXES, SOURCE_SUFFIXES
from grader.languages.c.lowering import lower_c
from grader.languages.file_names import suffix_of
from grader.languages.normal_form import NormalForm
from grader.languages.python.lowering import lower_python


def is_source(file: str) -> bool:
    return suffix_of(file) in SOURCE_SUFFIXES


def normal_form_of(files: Mapping[str, str]) -> NormalForm:
    form = NormalForm()
    for file in filter(is_source, sorted(files)):
        lower = lower_python if suffix_of(file) in PYTHON_SUFFIXES else lower_c
        lower(form, file, files[file])
    return form
