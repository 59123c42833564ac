"""Whether an output holds the right results, however it words them.

What is left out of an output as wording never depends on the answer that is looked for, but for
the choice among three fixed readings. So a program gains nothing by printing every answer.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum

from grader.answers.output_tokens import OutputToken, shared_start, tokens_of, worded_phrases
from grader.answers.result_doubts import (
    doubt_of_match,
    doubt_of_words,
    layout_differs,
    punctuation_differs,
    repeats_label,
    swapped_label,
)
from grader.answers.result_equality import Equality
from grader.answers.wording import Wording, mark, without_prompts

Tokens = list[OutputToken]
# What a failed calculation or a stray byte prints is no wording.
_JUNK = re.compile("^(nan|inf)$|^[\x00-\x06\udc80-\udcff]+$")


class Agreement(Enum):
    SAME = "same"
    DIFFERENT = "different"
    UNSURE = "unsure"


@dataclass(frozen=True)
class Results:
    """The results of one run beside the expected ones."""

    agreement: Agreement
    expected: tuple[OutputToken, ...]
    actual: tuple[OutputToken, ...]
    # How many agree before the first that does not.
    agreeing: int
    # Why a person must decide, as a sentence without its full stop.
    doubt: str = ""

    @property
    def behaviour(self) -> tuple[str, ...]:
        """Equal for two programs that computed the same, whatever their wording."""
        if self.agreement is Agreement.SAME:
            return ()
        return ("differs", *map(_value, self.actual))


@dataclass(frozen=True)
class Sample:
    """One run: all the text that the program was given, the right output, and its own."""

    given: bytes
    expected: bytes
    actual: bytes


class ResultJudge:
    """Compares one program's outputs by their results. `samples` show what it always prints."""

    def __init__(self, wording: Wording, samples: Sequence[Sample]) -> None:
        self._wording = wording
        self._samples = samples
        outputs = [wording.tokens_of(sample.actual) for sample in samples]
        several = len({sample.expected for sample in samples}) > 1
        self._ignores_input = several and len({sample.actual for sample in samples}) == 1
        self._phrases: set[str] = set()
        self._words: set[str] = set()
        self._opening: list[str] = []
        if several:
            self._phrases = set.intersection(*({*worded_phrases(o).values()} for o in outputs))
            self._words = set.intersection(*({token.text for token in o} for o in outputs))
            shared = outputs[0][: shared_start([[t.text for t in o] for o in outputs])]
            while shared and shared[-1].kind != "word":
                shared.pop()
            self._opening = [token.text for token in shared]

    def compare(self, run: Sample, tolerance: float) -> Results:
        expected, actual = tokens_of(run.expected), self._wording.tokens_of(run.actual)
        given = tokens_of(run.given)
        same = Equality(run.expected, given, tolerance)
        body = without_prompts(expected, self._wording.prompts)
        bare = [token for token in body if not token.in_prompt or token.kind != "number"]
        readings = list(self._readings(actual, expected))
        found = [self._actual_results(reading, expected) for reading in readings]
        wanted = self._expected_results(body)
        for candidate in (wanted, self._expected_results(expected, numbers_only_outside=body)):
            for reading, results in zip(readings, found, strict=True):
                if same.all(candidate, results):
                    match = _results(Agreement.SAME, candidate, results, same)
                    checked = self._checked(match, run, body, reading, readings[1:2], same)
                    swap = swapped_label(expected, candidate, actual, results)
                    return _doubted(checked, swap) if checked is match else checked
        nearest = min(reversed(found), key=lambda results: abs(len(results) - len(wanted)))
        mismatch = _results(Agreement.DIFFERENT, wanted, nearest, same)
        if self._ignores_input or not actual:
            return mismatch
        doubt = ""
        if any(same.all(self._expected_results(bare), results) for results in found[:2]):
            doubt = "A number that is expected in a label is not there"
        elif same.all(*([t for t in each if t.kind == "number"] for each in (wanted, nearest))):
            unknown = [t for t in actual if t.kind == "word" and t.text not in self._words]
            doubt = doubt_of_words(self._wording, wanted, nearest, expected, unknown)
        elif (
            _is_echo(wanted, nearest, given, same)
            and not repeats_label(body, actual)
            and not self._lists_answers(tolerance)
        ):
            has_words = any(token.kind == "word" for token in (*expected, *actual))
            doubt = "Only one of the two outputs repeats the input" if has_words else ""
        return _doubted(mismatch, doubt)

    def _checked(
        self,
        match: Results,
        run: Sample,
        body: Tokens,
        reading: Tokens,
        varying: list[Tokens],
        same: Equality,
    ) -> Results:
        """Equal results can still hide a difference that matters."""
        if not match.expected and body and not reading:
            return replace(match, agreement=Agreement.DIFFERENT)
        if self._wording.drawing and layout_differs(match.expected, run.expected, run.actual):
            if any(token.kind == "symbol" for token in match.expected):
                return replace(match, agreement=Agreement.DIFFERENT)
            doubt = "The results are right, but are laid out differently"
        else:
            unusual = {token.text for token in reading} - self._words
            doubt = doubt_of_match(
                self._wording, match.expected, match.actual, body, reading, unusual
            )
        if self._wording.absence_answers and any(repeats_label(body, each) for each in varying):
            doubt = "It seems to give two answers"
        elif (
            match.expected
            and same.quotes_input(body)
            and punctuation_differs(match.expected, match.actual, run.expected, run.actual)
        ):
            doubt = "It repeats text of the input with other punctuation or line breaks"
        return _doubted(match, doubt)

    def _readings(self, actual: Tokens, expected: Tokens) -> Iterator[Tokens]:
        """The output whole, without its constant text, and without its prompts as well."""
        if self._ignores_input:
            yield [token for token in actual if not token.in_prompt]
            return
        yield actual
        body = without_prompts(expected, self._wording.prompts)
        constant = self._phrases - set(worded_phrases(body).values())
        dropped = {n for n, text in worded_phrases(actual).items() if text in constant}
        opening = shared_start([self._opening, [token.text for token in actual]])
        varying = [token for token in actual[opening:] if token.phrase not in dropped]
        yield varying
        yield [token for token in varying if not token.in_prompt]

    def _expected_results(
        self, tokens: Tokens, numbers_only_outside: Tokens | None = None
    ) -> Tokens:
        inside = {token.offset for token in numbers_only_outside or tokens}
        wording = self._wording
        return [
            token
            for token in tokens
            if token.kind == "number"
            or (wording.learnt and token.offset in inside and not wording.is_label(token))
        ]

    def _actual_results(self, reading: Tokens, expected: Tokens) -> Tokens:
        wording = self._wording
        body = without_prompts(expected, wording.prompts)
        wanted = {token.text for token in self._expected_results(body)}
        in_prompts = {token.text for token in expected} - {token.text for token in body}

        def is_result(token: OutputToken) -> bool:
            if token.kind == "number" or token.text in wanted or _JUNK.search(token.text):
                return True
            if token.text in in_prompts and token.in_prompt:
                return False
            if mark(token.text) in wording.result_words:
                return True
            is_new = not wording.is_label(token) and token.text not in self._words
            return is_new and (wording.free_text if token.kind == "word" else wording.drawing)

        return list(filter(is_result, reading))

    def _lists_answers(self, tolerance: float) -> bool:
        """Whether some run shows the right answer among others, and not in the last place."""
        for run in self._samples:
            expected = tokens_of(run.expected)
            wanted = self._expected_results(without_prompts(expected, self._wording.prompts))
            *_, reading = self._readings(self._wording.tokens_of(run.actual), expected)
            found, same = (
                self._actual_results(reading, expected),
                Equality(run.expected, [], tolerance),
            )
            if len(found) > len(wanted) > 0 and not same.all(wanted, found[-len(wanted) :]):
                return True
        return False


def _results(agreement: Agreement, wanted: Tokens, found: Tokens, same: Equality) -> Results:
    pairs = enumerate(map(same.one, wanted, found))
    agreeing = next((n for n, equal in pairs if not equal), min(len(wanted), len(found)))
    return Results(agreement, tuple(wanted), tuple(found), agreeing)


def _doubted(results: Results, doubt: str) -> Results:
    return replace(results, agreement=Agreement.UNSURE, doubt=doubt) if doubt else results


def _is_echo(wanted: Tokens, found: Tokens, given: Tokens, same: Equality) -> bool:
    """Whether one list is the other with numbers of the input in front."""
    extra = abs(len(wanted) - len(found))
    longer = max(wanted, found, key=len)
    common = min(len(wanted), len(found))
    inputs = {Decimal(token.text) for token in given if token.kind == "number"}
    return (
        common > 0
        and same.all(wanted[-common:], found[-common:])
        and all(t.kind == "number" and Decimal(t.text) in inputs for t in longer[:extra])
        # A list that merely lacks its first items has no words between them and the rest.
        and longer[extra].offset - longer[extra - 1].offset - len(longer[extra - 1].text) > 2
    )


def _value(token: OutputToken) -> str:
    is_fraction = token.kind == "number" and "." in token.text and "e" not in token.text
    return token.text.rstrip("0").rstrip(".") if is_fraction else token.text
