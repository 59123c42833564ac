"""What students must not get of an assignment, described so that a copy can be recognised."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from grader.assignment.case_spec import CaseSpec
from grader.assignment.model import Assignment
from grader.basics.text import decode_saved_text
from grader.bundle.phrases import (
    Phrases,
    function_bodies,
    phrases,
    phrases_of_any_code,
    share_found,
)
from grader.intake.single import read_submission

# An earlier draft of a file, or a copy with a few edits, still has this share of its phrases.
SHARE_OF_A_COPY = 0.8
# A body such as `{ return 0; }` gives nothing away, and unrelated code may match a short one.
FEWEST_PHRASES = 2
FEWEST_PHRASES_OF_UNGRADED_CODE = 30
FEWEST_WORDS_OF_INPUT = 5


@dataclass(frozen=True)
class KitFile:
    """The text of one file of a kit."""

    text: str

    @cached_property
    def phrases(self) -> Phrases:
        return phrases_of_any_code(self.text)

    @cached_property
    def words(self) -> str:
        return _words(self.text)


class Secret(Protocol):
    @property
    def what(self) -> str:
        """Reads on from "holds"."""

    def is_in(self, document: KitFile) -> bool: ...


@dataclass(frozen=True)
class SecretCode:
    what: str
    phrases: Phrases

    def is_in(self, document: KitFile) -> bool:
        return share_found(self.phrases, document.phrases) >= SHARE_OF_A_COPY


@dataclass(frozen=True)
class SecretCase:
    what: str
    name: str
    # Its typed inputs that no visible case has.
    inputs: tuple[str, ...]

    def is_in(self, document: KitFile) -> bool:
        declared = rf"""\bname["']?\s*:\s*["']?{re.escape(self.name)}["']?[ \t\r]*($|[,}}#])"""
        if self.name in document.text and re.search(declared, document.text, re.MULTILINE):
            return True
        telling = sum(len(text.split()) for text in self.inputs) >= FEWEST_WORDS_OF_INPUT
        return telling and all(text in document.words for text in self.inputs)


@dataclass(frozen=True)
class SecretFile:
    what: str
    words: str

    def is_in(self, document: KitFile) -> bool:
        return document.words == self.words


def secrets_of(assignment: Assignment, given: Phrases, shown: Sequence[CaseSpec]) -> list[Secret]:
    """Gravest first. `given` is the code, and `shown` the cases, known to be for students."""
    return [
        *_solution(assignment, given),
        *_modules(assignment),
        *_examples(assignment, given),
        *_hidden_cases(assignment, shown),
        *_hidden_files(assignment),
    ]


def _solution(assignment: Assignment, given: Phrases) -> Iterator[SecretCode]:
    spec = assignment.spec
    graded = {spec.symbol_of(function) for function in spec.functions}
    for path in _solution_files(assignment):
        bodies = function_bodies(path, decode_saved_text(assignment.files[path])[0])
        whole = frozenset().union(*(body for _, body in bodies))
        if len(whole) >= FEWEST_PHRASES:
            yield SecretCode(f"the model solution of {spec.name} ({path})", whole)
        for name, body in bodies:
            what = f"`{name}` from the model solution of {spec.name}"
            if name in graded and len(body) >= FEWEST_PHRASES:
                yield SecretCode(what, body)
            elif len(body - given) >= FEWEST_PHRASES_OF_UNGRADED_CODE:
                yield SecretCode(what, body - given)


def _solution_files(assignment: Assignment) -> list[str]:
    """Without the files for students that the solution names only to be built with them."""
    spec = assignment.spec
    starter = spec.starter.rstrip("/") + "/" if spec.starter else None
    own = [
        path
        for path in spec.reference.solution
        if path not in (*spec.build.headers, *spec.build.main)
        and not (starter and path.startswith(starter))
    ]
    return own or list(spec.reference.solution)


def _modules(assignment: Assignment) -> Iterator[SecretCode]:
    spec = assignment.spec
    roles = {
        "reference": spec.reference.python,
        "generators": spec.generators,
        "feedback module": spec.feedback,
    }
    for role, path in roles.items():
        if path is None:
            continue
        package = {f"{path}/{name}": data for name, data in assignment.files_under(path).items()}
        for name, content in (package or {path: assignment.files[path]}).items():
            code = phrases(name, decode_saved_text(content)[0])
            if len(code) >= (FEWEST_PHRASES_OF_UNGRADED_CODE if package else FEWEST_PHRASES):
                yield SecretCode(f"the {role} of {spec.name} ({name})", code)


def _examples(assignment: Assignment, given: Phrases) -> Iterator[SecretCode]:
    if assignment.spec.examples is None:
        return
    folder = assignment.folder / assignment.spec.examples
    for example in sorted(path for path in folder.glob("*") if path.is_dir()):
        for file, text in read_submission(assignment, example).sources.items():
            code = frozenset().union(*(body for _, body in function_bodies(file, text))) - given
            if len(code) >= FEWEST_PHRASES_OF_UNGRADED_CODE:
                what = f"the example submission {example.name} of {assignment.spec.name}"
                yield SecretCode(what, code)


def _hidden_cases(assignment: Assignment, shown: Sequence[CaseSpec]) -> Iterator[SecretCase]:
    visible = [*shown, *(case for case in assignment.spec.cases if case.visible)]
    names = {case.name for case in visible}
    public = "|".join(text for case in visible for text in _typed_inputs(case))
    for case in assignment.spec.cases:
        if case.name not in names:
            inputs = tuple(text for text in _typed_inputs(case) if text not in public)
            what = f'the hidden case "{case.name}" of {assignment.spec.name}'
            yield SecretCase(what, case.name, inputs)


def _hidden_files(assignment: Assignment) -> Iterator[SecretFile]:
    """The inputs and answers on disk that no visible case has too."""
    spec = assignment.spec
    texts = {
        (case.visible, path): _words(decode_saved_text(assignment.files[path])[0])
        for case in spec.cases
        for _, path in case.paths()
    }
    public = {words for (visible, _), words in texts.items() if visible}
    for (_, path), words in texts.items():
        if words not in public and len(words.split()) >= FEWEST_WORDS_OF_INPUT:
            yield SecretFile(f"{path}, of a hidden case of {spec.name}", words)


def _typed_inputs(case: CaseSpec) -> list[str]:
    values = [call.inputs for call in case.calls]
    values += [[list(run.args), run.stdin, run.files] for run in case.runs]
    return [words for text in _texts(values) if (words := _words(text)).strip()]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        for item in value.values():
            yield from _texts(item)
    elif isinstance(value, list | tuple):
        if any(isinstance(item, Mapping | list | tuple) for item in value):
            for item in value:
                yield from _texts(item)
        else:
            yield " ".join(str(item) for item in value if item is not None)
    elif value is not None:
        yield str(value)


def _words(text: str) -> str:
    """The same for an input in YAML, in JSON, in a C string and in a file of its own."""
    return " ".join(["", *re.findall(r"-?\w+", re.sub(r"\\[nrt]", " ", text)), ""])
