"""Learning from all the expected outputs which of their words are results, and which wording."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from hashlib import blake2b

from grader.answers.output_tokens import OutputToken, shared_start, tokens_of, worded_phrases

# More result words than this, or than two for each output, are data and not a choice among
# answers, if most of them are seen once.
MAX_CHOICE_WORDS = 8
MAX_JOINED_LETTERS = 200
_BRACKETS = frozenset("()[]{}")
_GAP = re.compile(rb"(?m)^ +(?=\S)|(?<=\S) {2,}(?=\S)")


@dataclass(frozen=True)
class Wording:
    """What the expected outputs have in common. A kit holds it, so texts are kept as `mark`s."""

    # Whether there are two different outputs to learn from.
    learnt: bool = False
    # Prompts, menus and banners that every output has. Their digits are wording too.
    prompts: frozenset[str] = frozenset()
    # Words and symbols that say nothing about the answer...
    labels: frozenset[str] = frozenset()
    # ...and those that vary with the input.
    result_words: frozenset[str] = frozenset()
    # Whether any word may be a result, as when a program reverses or repeats its input.
    free_text: bool = False
    # Whether some answer consists in a word being left out, as "not" is from "7 is prime".
    absence_answers: bool = False
    # Whether the place of things on the screen varies with the input.
    drawing: bool = False

    def tokens_of(self, output: bytes) -> list[OutputToken]:
        """With known words that are run together, as in "YesNo", taken apart."""
        return [part for token in tokens_of(output) for part in self._parts(token) or [token]]

    def _parts(self, token: OutputToken) -> list[OutputToken]:
        known, text = self._known, token.spelling
        if (
            not known
            or token.kind != "word"
            or len(text) > MAX_JOINED_LETTERS
            or not text.isascii()
        ):
            return []
        parts, start = [], 0
        while start < len(text):
            ends = range(len(text), start + 1, -1)
            end = next((end for end in ends if mark(token.text[start:end]) in known), None)
            if end is None:
                return []
            piece, offset = text[start:end], token.offset + start
            parts.append(replace(token, text=piece.lower(), spelling=piece, offset=offset))
            start = end
        return parts

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset() if self.free_text else self.labels | self.result_words

    def is_label(self, token: OutputToken) -> bool:
        return token.kind != "number" and mark(token.text) in self.labels


@lru_cache(maxsize=4096)
def mark(text: str) -> str:
    """Stands for a text that may come from a hidden case."""
    return blake2b(text.encode("utf-8", "surrogateescape"), digest_size=6).hexdigest()


def learn_wording(outputs: Sequence[bytes], *, inputs_have_words: bool = False) -> Wording:
    """From the expected output of each different input."""
    distinct = list(dict.fromkeys(outputs))
    if len(distinct) < 2:
        return Wording()
    whole = [tokens_of(output) for output in distinct]
    prompts = frozenset.intersection(*map(_prompts, whole))
    bodies = [without_prompts(tokens, prompts) for tokens in whole]
    numbers = [sum(token.kind == "number" for token in body) for body in bodies]
    counts = [Counter(token.text for token in body if token.kind != "number") for body in bodies]
    outputs_with = Counter(word for count in counts for word in count)
    kinds = {token.text: token.kind for body in bodies for token in body}
    labels = _labels(bodies, counts, numbers, outputs_with)
    results = outputs_with.keys() - labels
    words = [word for word in results if kinds[word] == "word"]
    seen_once = sum(outputs_with[word] == 1 for word in words)
    has_result_word = [not results.isdisjoint(count) for count in counts]
    sizes = [
        {n for n, has in zip(numbers, has_result_word, strict=True) if has is b}
        for b in (True, False)
    ]
    is_large = len(words) > min(MAX_CHOICE_WORDS, 2 * len(distinct))
    # A choice among a few answers comes up again and again. Text made from the input does not.
    seldom_repeats = inputs_have_words and len(distinct) > max(2, 0.75 * len(outputs))
    return Wording(
        learnt=True,
        prompts=prompts,
        labels=frozenset(map(mark, labels)),
        result_words=frozenset(map(mark, results)),
        free_text=(is_large or seldom_repeats) and 2 * seen_once > len(words),
        absence_answers=bool(sizes[0] & sizes[1]),
        drawing=_is_drawing(distinct, bodies, results - set(words)),
    )


def without_prompts(tokens: list[OutputToken], prompts: frozenset[str]) -> list[OutputToken]:
    dropped = {n for n, text in worded_phrases(tokens).items() if mark(text) in prompts}
    return [token for token in tokens if token.phrase not in dropped]


def _prompts(tokens: list[OutputToken]) -> frozenset[str]:
    """The phrases that are prompts, or come before the first one as a banner does."""
    starts = {token.phrase: token.in_prompt for token in reversed(tokens)}
    first = min((number for number, in_prompt in starts.items() if in_prompt), default=0)
    phrases = worded_phrases(tokens).items()
    last = {token.phrase: token for token in tokens}
    return frozenset(
        mark(text) for n, text in phrases if starts[n] or (n < first and last[n].kind != "number")
    )


def _labels(
    bodies: Sequence[list[OutputToken]],
    counts: Sequence[Counter[str]],
    numbers: Sequence[int],
    outputs_with: Counter[str],
) -> set[str]:
    everywhere = {word for word, outputs in outputs_with.items() if outputs == len(bodies)}
    constant = {word for word in everywhere if len({count[word] for count in counts}) == 1}
    # The same words in another order are results, as when a program sorts them.
    orders = [[token.text for token in body if token.text in constant] for body in bodies]
    start, end = shared_start(orders), shared_start([each[::-1] for each in orders])
    constant -= set(orders[0][start : len(orders[0]) - end])
    outside_prompts = {token.text for body in bodies for token in body if not token.in_prompt}
    labels = constant | (everywhere - outside_prompts)
    with_numbers = sum(map(bool, numbers))
    for word, outputs in outputs_with.items():
        is_bracket = word in _BRACKETS
        if is_bracket or (with_numbers and outputs >= with_numbers):
            each = [count[word] for count in counts]
            if _goes_with_numbers(each, numbers) or (is_bracket and len(set(each) - {0}) == 1):
                labels.add(word)
    return labels


def _goes_with_numbers(counts: Sequence[int], numbers: Sequence[int]) -> bool:
    """Whether a word comes once for every so many numbers, as "area" and "case" do."""
    points = sorted(set(zip(numbers, counts, strict=True)))
    (n0, c0), (n1, c1) = points[0], points[-1]
    on_a_line = all((c - c0) * (n1 - n0) == (c1 - c0) * (n - n0) for n, c in points)
    # Any two points are on a line, so that one must also pass through zero.
    return n1 > n0 and c1 > c0 and on_a_line and (len(points) > 2 or c0 * n1 == c1 * n0)


def _is_drawing(
    outputs: Sequence[bytes], bodies: Sequence[list[OutputToken]], symbols: set[str]
) -> bool:
    gaps = {len(gap) for output in outputs for gap in _GAP.findall(output)}
    tokens = [token for body in bodies for token in body]
    drawn = sum(token.text in symbols - _BRACKETS for token in tokens) if symbols else 0
    words = sum(token.kind == "word" and len(token.text) > 1 for token in tokens)
    return (len(gaps) > 1 and 4 * words < len(tokens)) or 2 * drawn > len(tokens)
