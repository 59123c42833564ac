"""When two tokens are the same result."""

from collections.abc import Sequence
from decimal import Decimal

from grader.answers.comparers import is_close
from grader.answers.output_tokens import OutputToken

# Longer numbers must be spelt alike.
MAX_DIGITS = 100


class Equality:
    """The test of equality for one run, with its expected output and the tokens of its input."""

    def __init__(self, expected: bytes, given: Sequence[OutputToken], tolerance: float) -> None:
        self._expected = expected
        self._given = {token.text for token in given if token.kind == "word"}
        self._tolerance = tolerance

    def all(self, wanted: Sequence[OutputToken], found: Sequence[OutputToken]) -> bool:
        return len(wanted) == len(found) and all(map(self.one, wanted, found))

    def quotes_input(self, body: Sequence[OutputToken]) -> bool:
        """Whether the output has no words but those of the input."""
        words = {token.text for token in body if token.kind == "word"}
        return len(words) > 1 and words <= self._given

    def one(self, wanted: OutputToken, found: OutputToken) -> bool:
        if wanted.spelling == found.spelling:
            return True
        if wanted.kind != "number" or found.kind != "number":
            # Letter case is part of a word that was taken from the input.
            return wanted.text == found.text and wanted.text not in self._given
        if max(len(wanted.text), len(found.text)) > MAX_DIGITS:
            return False
        target, value = Decimal(wanted.text), Decimal(found.text)
        if wanted.text.lstrip("-").isdigit():
            # 0011 and 11 are different strings of digits, but the same in a time of day.
            around = self._expected[max(wanted.offset - 1, 0) : wanted.offset + 3]
            padded = found.text.isdigit() and not (len(wanted.text) == 2 and b":" in around)
            return target == value and not padded
        # More digits than were asked for are a matter of format.
        places, more = (int(each.as_tuple().exponent) for each in (target, value))
        if more < places and abs(value - target) * 2 <= Decimal(10) ** places:
            return True
        return is_close(target, value, self._tolerance)
