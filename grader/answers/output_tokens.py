"""A program's output as numbers, words and symbols, each with the phrase that it stands in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

_TOKEN = re.compile(
    rb"\x1b\[[\d;?]*[A-Za-z]"
    rb"|(?P<number>(?:(?<![\d-])-)?(?:\d+\.\d+|(?<![\w.])\.\d+|\d+)(?:[eE][-+]?\d{1,3}(?!\w))?)"
    rb"|(?P<word>[A-Za-z\x80-\xff]+(?:'[A-Za-z]+)?)"
    rb"|(?P<symbol>([^\s\x1b])\4*(?!\d)|[^\s])"
)
_HAS_TEXT = re.compile(rb"[A-Za-z0-9\x80-\xff]")
_PUNCTUATION = b",:;!?'\"`="
# A full stop, unlike a dot in a drawing, follows something and is followed by nothing.
_FULL_STOP = re.compile(rb"(?<=[^.])\.(?=\s|$)|(?<=[a-z]{2})\.(?=[A-Za-z]{2})")
_PHRASE_END = re.compile(rb"(?P<prompt>\?|(?<!\d):|:(?!\d)|=)|[.!](?=\s)")
_MENU_ITEM = re.compile(rb"\s*[\[(]?\d{1,2}(?:[.)\]]| -) +[A-Za-z]")

Kind = Literal["number", "word", "symbol"]


@dataclass(frozen=True, slots=True)
class OutputToken:
    kind: Kind
    # A word is in lower case here, and as it was printed in `spelling`.
    text: str
    spelling: str
    # In bytes from the start of the output.
    offset: int
    # The number of its phrase. A line's end, a colon and a sentence's end each close one.
    phrase: int
    # Whether it is in a menu's item, or in words that end as a prompt or a label does.
    in_prompt: bool


def tokens_of(output: bytes) -> list[OutputToken]:
    """Without punctuation and colour codes."""
    tokens: list[OutputToken] = []
    for number, (matches, first_of_prompt) in enumerate(_phrases(output)):
        for position, match in enumerate(matches):
            spelling = match[0].decode("utf-8", "surrogateescape")
            kind: Kind = "number" if match["number"] else "word" if match["word"] else "symbol"
            in_prompt = position >= first_of_prompt
            tokens.append(
                OutputToken(kind, spelling.casefold(), spelling, match.start(), number, in_prompt)
            )
    return tokens


def worded_phrases(tokens: list[OutputToken]) -> dict[int, str]:
    """The text of each phrase that has a word, by its number."""
    texts: dict[int, list[str]] = {token.phrase: [] for token in tokens if token.kind == "word"}
    for token in tokens:
        if token.phrase in texts:
            texts[token.phrase].append(token.text)
    return {number: " ".join(each) for number, each in texts.items()}


def shared_start(sequences: Iterable[Sequence[object]]) -> int:
    """How many items all of them begin with."""
    columns = zip(*sequences, strict=False)
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, columns))


def _phrases(output: bytes) -> Iterator[tuple[list[re.Match[bytes]], int]]:
    """Each phrase's tokens, and the position from which they are a prompt."""
    for line in re.finditer(rb"[^\n]+", output):
        has_text, is_menu = _HAS_TEXT.search(line[0]), _MENU_ITEM.match(line[0])
        phrase: list[re.Match[bytes]] = []
        first_word: int | None = None
        for match in _TOKEN.finditer(output, line.start(), line.end()):
            if match["word"] and first_word is None:
                first_word = len(phrase)
            if match["number"] or match["word"]:
                phrase.append(match)
            elif match["symbol"]:
                at = match.start()
                if not has_text or not (output[at] in _PUNCTUATION or _FULL_STOP.match(output, at)):
                    phrase.append(match)
                if first_word is not None and (end := _PHRASE_END.match(output, at)):
                    yield phrase, first_word if end["prompt"] else len(phrase)
                    phrase, first_word, is_menu = [], None, None
        # "1. Add" is a menu's item, but "1. Sum is 5" is an answer.
        is_item = is_menu and sum(bool(match["number"]) for match in phrase) == 1
        yield phrase, 0 if is_item else len(phrase)
