"""What comparing one output with its answer found, and how two texts are compared."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from grader.answers.comparers import Mismatch, difference_at
from grader.answers.matching import SEARCHES, first_mismatch
from grader.answers.output_tokens import OutputToken
from grader.answers.results import Agreement, Results
from grader.answers.stated import is_binary
from grader.assignment.run_spec import MatchSpec
from grader.basics.text import clip, printable
from grader.records.outcome import Difference, Shown

MAX_SHOWN_CHARACTERS = 4000
# Larger outputs are searched for their results only where that decides the verdict.
MAX_EXPLAINED_BYTES = 32 << 10


@dataclass(frozen=True)
class Comparison:
    """One output beside its answer."""

    # What differs, as it reads on from "The program". Empty when all is right.
    complaint: str = ""
    # Whether a person must decide.
    unreadable: bool = False
    difference: Difference | None = None
    expected: tuple[Shown, ...] = ()
    actual: tuple[Shown, ...] = ()
    read_from_output: bool = False
    # The results of both standard outputs, wherever these differ as text.
    results: Results | None = None
    # The offset in standard output of the first wrong result, or else of the first wrong byte.
    first_wrong_byte: int | None = None

    @property
    def right(self) -> bool:
        return not self.complaint

    @property
    def wording_only(self) -> bool:
        """Whether it is refused though its results are right."""
        agrees = self.results is not None and self.results.agreement is Agreement.SAME
        return agrees and not self.right


def compare_text(match: MatchSpec, where: str, expected: bytes, actual: bytes) -> Comparison:
    """`where` is "output", or the name of a file."""
    if is_binary(expected) and match.compare not in SEARCHES:
        match = MatchSpec()
    mismatch = first_mismatch(match, expected, actual)
    if mismatch is None:
        return Comparison()
    verb, place = ("print", "") if where == "output" else ("write", f" to {where}")
    if match.compare in SEARCHES:
        what = "text that matches" if match.compare == "regex" else "somewhere"
        shown = Shown(what, clip(printable(expected), MAX_SHOWN_CHARACTERS))
        return Comparison(f"did not {verb} the expected text{place}", expected=(shown,))
    difference = difference_at(mismatch, expected, actual, where)
    at = f"at byte {mismatch.actual_at:,}" if is_binary(expected) else f"on line {difference.line}"
    return Comparison(
        f"{'wrote' if place else 'printed'} something else{place} {at}",
        difference=difference,
        first_wrong_byte=None if place else mismatch.actual_at,
    )


def compare_stdout(
    match: MatchSpec, expected: bytes, actual: bytes, results_of: Callable[[], Results] | None
) -> Comparison:
    by_results = match.compare == "results"
    strict = MatchSpec(ignore=match.ignore) if by_results and results_of else match
    plain = compare_text(strict, "output", expected, actual)
    explained = max(len(expected), len(actual)) <= MAX_EXPLAINED_BYTES
    if plain.right or plain.difference is None or results_of is None:
        return plain
    if is_binary(expected) or not (explained or match.compare in ("results", "wording")):
        return plain
    results = results_of()
    plain = replace(plain, results=results)
    if results.agreement is Agreement.SAME:
        if by_results:
            return Comparison(results=results)
        line = plain.difference and plain.difference.line
        return replace(plain, complaint=f"has the right results, but other wording on line {line}")
    if results.agreement is Agreement.UNSURE:
        if not by_results:
            return plain
        doubt = clip(printable(results.doubt), 200)
        complaint = f"printed results that could not be told from their wording. {doubt}"
        return replace(plain, complaint=complaint, unreadable=True)
    return _at_wrong_result(plain, results, expected, actual)


def _at_wrong_result(
    plain: Comparison, results: Results, expected: bytes, actual: bytes
) -> Comparison:
    """Points past any difference of wording, which would hide the wrong result."""
    place = results.agreeing
    if place == len(results.expected) == len(results.actual):
        return plain
    mismatch = Mismatch(
        _offset(results.expected, place, expected), _offset(results.actual, place, actual)
    )
    if mismatch.actual_at <= (plain.first_wrong_byte or 0):
        return plain
    difference = difference_at(mismatch, expected, actual, "output")
    complaint = f"printed something else on line {difference.line}"
    return replace(
        plain, complaint=complaint, difference=difference, first_wrong_byte=mismatch.actual_at
    )


def _offset(tokens: tuple[OutputToken, ...], place: int, output: bytes) -> int:
    return tokens[place].offset if place < len(tokens) else len(output.rstrip())
