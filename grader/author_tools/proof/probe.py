"""The model solution and a sample of its mutants, built to be tried on many inputs."""

import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

from grader.answers.inputs.space import Constant
from grader.answers.solution import model_solution
from grader.assignment.values.rows import spread
from grader.basics.cores import usable_cores
from grader.basics.lazy import once
from grader.engine.grader import Grader
from grader.languages.protocol import Language, Runnable
from grader.languages.source_records import Mutant
from grader.languages.tracing import Line, Tracer

PROGRAM = "program"
# For a small C file. Each function gets at least the second figure.
MAX_MUTANTS = 36
MIN_MUTANTS_OF_A_FUNCTION = 3
Item = TypeVar("Item")


class Probe:
    """Use it while the grader's author session is kept open. Its builds are cached on disk."""

    def __init__(self, grader: Grader) -> None:
        self._grader = grader
        self._spec = grader.assignment.spec
        self._model = model_solution(grader.assignment)
        self._tracers: dict[Mutant, Tracer | None] = {}

    @once
    def solution(self) -> Tracer | None:
        return self._build({}).tracer()

    @once
    def constants(self) -> list[Constant]:
        return constants_in(self._grader.language, self._model.sources)

    @once
    def printed_words(self) -> set[bytes]:
        """The words in its strings."""
        tokens = (self._grader.language.tokens(*file) for file in self._model.sources.items())
        strings = (token.text for own in tokens for token in own if token.kind == "string")
        plain = re.sub(r"\\.|%[-+ #\d.]*l*\w", " ", " ".join(strings))
        return set(re.findall(rb"[A-Za-z]{2,}", plain.encode()))

    def tracer_of(self, changed: Mapping[str, str]) -> Tracer | None:
        """Of the solution with these files in place of its own."""
        return self._build(changed).tracer(with_lines=False)

    def owns(self, subject: str, line: Line) -> bool:
        """Whether the line is in a graded function or its helpers. A program owns the rest."""
        if subject == PROGRAM:
            return not any(line in lines for lines in self._lines_of.values())
        return line in self._lines_of.get(subject, ())

    def mutants_of(self, subject: str) -> list[tuple[Mutant, Tracer]]:
        """An even sample of those that build."""
        cost = self.solution.build_cost if self.solution else 1
        subjects = len(self._lines_of) + self._runs_main
        most = max(MAX_MUTANTS // cost // subjects, MIN_MUTANTS_OF_A_FUNCTION)
        own = [each for each in self._mutants if self.owns(subject, (each.file, each.line))]
        chosen = [own[number] for number in spread(len(own), most)]
        new = [mutant for mutant in chosen if mutant not in self._tracers]
        with ThreadPoolExecutor(min(usable_cores(), 4)) as pool:
            built = pool.map(lambda mutant: self.tracer_of({mutant.file: mutant.text}), new)
            self._tracers.update(zip(new, built, strict=True))
        return [(mutant, tracer) for mutant in chosen if (tracer := self._tracers[mutant])]

    def is_same_code(self, mutant: Mutant) -> bool:
        return self._build({mutant.file: mutant.text}).code_digest() == self._code_digest

    @once
    def _code_digest(self) -> str | None:
        return self._build({}).code_digest()

    @once
    def _runs_main(self) -> bool:
        return any(case.kind in ("program", "dialogue") for case in self._spec.cases)

    @once
    def _mutants(self) -> list[Mutant]:
        return [
            mutant
            for file, text in self._model.sources.items()
            for mutant in self._grader.language.mutants(file, text, spare_main=not self._runs_main)
        ]

    @once
    def _lines_of(self) -> dict[str, set[Line]]:
        graded = set(map(self._spec.symbol_of, self._spec.functions))
        defined = [
            (file, definition)
            for file, text in self._model.sources.items()
            for definition in self._grader.language.definitions(file, text)
        ]
        found: dict[str, set[Line]] = {}
        for symbol in graded:
            found[symbol], names = set(), [symbol, f"{symbol}.__init__"]
            for name in names:
                for file, own in (each for each in defined if each[1].name == name):
                    found[symbol] |= {(file, n) for n in range(own.first_line, own.last_line + 1)}
                    names += set(re.findall(r"\w+", own.body)) - graded - set(names)
        return found

    def _build(self, changed: Mapping[str, str]) -> Runnable:
        submission = replace(self._model, sources={**self._model.sources, **changed})
        session = self._grader.builder.author_session
        return self._grader.builder.build(submission, session.run, session.make)


def constants_in(language: Language, sources: Mapping[str, str]) -> list[Constant]:
    """The numbers, characters and words that these sources spell out."""
    found: dict[Constant, None] = {}
    for name, text in sources.items():
        for token in language.tokens(name, text):
            if token.kind == "number" and re.fullmatch(r"\d{1,9}", token.text):
                found[int(token.text)] = None
            elif token.kind in ("string", "character"):
                found |= dict.fromkeys(re.findall(r"^.(\w+|[^\s\\]).$", token.text))
    return list(found)


def first_caught(
    items: Sequence[Item], catches: Callable[[Sequence[Item]], Sequence[bool]]
) -> Item | None:
    """The first item that catches a mutant. Few are tried at first, as most fall at once."""
    start, size = 0, 4
    while batch := items[start : start + size]:
        if caught := [item for item, hit in zip(batch, catches(batch), strict=False) if hit]:
            return caught[0]
        start, size = start + size, size * 5
    return None
