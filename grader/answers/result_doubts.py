"""The signs that a comparison by results could be mistaken, so that a person should decide.

Each doubt is a sentence without its full stop, or empty when there is none.
"""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher

from grader.answers.output_tokens import OutputToken
from grader.answers.wording import Wording, mark

Tokens = Sequence[OutputToken]

LIKENESS_OF_A_MISSPELLING = 0.75
MAX_WORD_LENGTH = 40
MAX_WORDS_COMPARED = 200
_NEGATIONS = frozenset(("no", "non", "not", "never", "cannot", "isn't", "aren't", "doesn't"))


def doubt_of_match(
    wording: Wording,
    wanted: Tokens,
    found: Tokens,
    expected: Tokens,
    actual: Tokens,
    varying: Collection[str],
) -> str:
    """Of results that are equal. `varying` are the words that the program does not always print."""
    said = {token.text for token in expected}
    stated = [token for token in actual if token.kind == "word" and not token.in_prompt]
    if negations := [t for t in stated if t.text in _NEGATIONS - said and t.text in varying]:
        return f'It says "{negations[0].spelling}", which may change the answer'
    if not expected and (unasked := [token for token in stated if token.text in varying]):
        return f'It says "{unasked[0].spelling}" where no answer is expected'
    needed = [token for token in expected if token.kind != "number" and not token.in_prompt]
    if wording.learnt:
        has_words = any(token.kind != "number" for token in wanted)
        needed = [] if has_words or (wanted and not wording.absence_answers) else needed[-1:]
    for token in needed[:MAX_WORDS_COMPARED]:
        if not any(_is_spelling_of(token.text, other.text) for other in actual):
            return f'It does not say "{token.spelling}", which may be part of the answer'
    if wording.free_text and any(
        a.spelling != b.spelling for a, b in zip(wanted, found, strict=True) if a.kind == "word"
    ):
        return "The letter case differs, and may be part of the answer"
    return ""


def doubt_of_words(
    wording: Wording, wanted: Tokens, found: Tokens, expected: Tokens, varying: Tokens
) -> str:
    """Of results whose numbers are equal and whose words or symbols are not."""
    ours, theirs = (Counter(t.text for t in each if t.kind != "number") for each in (wanted, found))
    missing, extra = ours - theirs, theirs - ours
    differing = [t for t in (*wanted, *found) if t.text in missing or t.text in extra]
    if not differing or wording.drawing or wording.free_text:
        return ""
    if all(token.kind == "symbol" for token in differing) and not (missing and extra):
        return f'"{differing[0].spelling}" may be punctuation or part of the answer'
    if extra:
        return ""
    said = {token.text for token in expected}
    for token in varying:
        if token.text not in said and mark(token.text) not in wording.result_words:
            return f'It says "{token.spelling}", which may mean "{differing[0].spelling}"'
    one_phrase = len({token.phrase for token in wanted if token.kind != "number"}) == 1
    if theirs and one_phrase and _NEGATIONS.isdisjoint(missing) and not missing.keys() & theirs:
        return f'It does not say "{differing[0].spelling}", which may be part of the answer'
    return ""


def layout_differs(wanted: Tokens, expected: bytes, actual: bytes) -> bool:
    """Whether the lines that hold the results are absent from the output as they stand."""
    if not wanted:
        return False
    start = expected.rfind(b"\n", 0, wanted[0].offset) + 1
    # A prompt on the first line of a drawing is no part of it.
    start = max(
        start,
        *(
            expected.rfind(end, 0, wanted[0].offset) + 2
            for end in (b": ", b"? ")
            if end in expected[start : wanted[0].offset]
        ),
        0,
    )
    end = expected.find(b"\n", wanted[-1].offset)
    drawn, shown = (
        b"\n".join(line.rstrip() for line in text.lower().split(b"\n"))
        for text in (expected[start : end if end >= 0 else None], actual)
    )
    before, there, _ = shown.partition(drawn)
    lead = before.rpartition(b"\n")[2]
    return not there or lead.isspace()


def punctuation_differs(wanted: Tokens, found: Tokens, expected: bytes, actual: bytes) -> bool:
    """Whether something other than spaces differs between the first result and the last."""
    ours = expected[wanted[0].offset : wanted[-1].offset]
    theirs = actual[found[0].offset : found[-1].offset]
    return ours.translate(None, b" \t\r") != theirs.translate(None, b" \t\r")


def repeats_label(expected: Tokens, actual: Tokens) -> bool:
    """Whether each word of the answer is there more often than it should be."""
    ours, theirs = (
        Counter(t.text for t in each if t.kind == "word") for each in (expected, actual)
    )
    return bool(ours) and all(theirs[w] > n for w, n in ours.items() if w not in _NEGATIONS)


def _labels_by_place(tokens: Tokens, results: Tokens) -> dict[int, list[str]]:
    """The words before each result, and after the last."""
    offsets = [token.offset for token in results]
    taken = set(offsets)
    labels = defaultdict(list)
    for token in tokens:
        if token.kind == "word" and token.offset not in taken:
            labels[bisect(offsets, token.offset)].append(token.text)
    return labels


def swapped_label(expected: Tokens, wanted: Tokens, actual: Tokens, found: Tokens) -> str:
    """As when the right numbers follow "max" and "min" in place of "min" and "max"."""
    labels, others = _labels_by_place(expected, wanted), _labels_by_place(actual, found)
    known = {word for words in labels.values() for word in words}
    for place, words in labels.items():
        theirs = others.get(place, [])
        changed = [(a, b) for a, b in zip(words[::-1], theirs[::-1], strict=False) if a != b]
        if len(theirs) >= len(words) and len(changed) == 1:
            [(ours, other)] = changed
            if other in known and other not in words and ours not in theirs:
                return f'It says "{other}" where "{ours}" is expected'
    return ""


def _is_spelling_of(word: str, other: str) -> bool:
    # A different start is a different word: "invalid", "decreasing".
    if word[:2] != other[:2] or max(len(word), len(other)) > MAX_WORD_LENGTH:
        return word == other
    return SequenceMatcher(None, word, other).ratio() >= LIKENESS_OF_A_MISSPELLING
