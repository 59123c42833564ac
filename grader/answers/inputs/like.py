"""Inputs like some samples, for text and bytes that no form describes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from string import ascii_lowercase, ascii_uppercase

from grader.answers.inputs.space import Constant
from grader.authoring import ProgramInput

# What most binary formats keep their sizes and marks in.
HEADER_BYTES = 64
MAX_CHANGES = 200
_VALUE = re.compile(r"[A-Za-z]+|\d+")
_BINARY = re.compile("[\0\udc80-\udcff]")
_CHANGED_SHARE = 0.5


class LikeSpace:
    """An `InputSpace` that keeps a sample's lines, blanks and punctuation, and changes its values.

    A word that two samples share, or that starts two lines, may be a command, and stays. So does
    a small number that could count what follows. Binary data keeps its length and its header.
    """

    def __init__(self, samples: Sequence[ProgramInput]) -> None:
        self._samples = list(samples)
        texts = ["\n".join([each.stdin, *each.files.values()]) for each in samples]
        texts = [text for text in texts if not _BINARY.search(text)]
        words = [word for text in texts for word in set(_VALUE.findall(text))]
        firsts = [word for text in texts for word in re.findall(r"(?m)^[A-Za-z]+", text)]
        self._kept = {word for found in (words, firsts) for word in _repeated(found)}
        self._kept |= set(firsts) if _repeated(firsts) else set()
        self._numbers: dict[tuple[str, int], list[str]] = defaultdict(list)
        for line in (line for text in texts for line in text.split("\n")):
            for position, number in enumerate(re.findall(r"\d+", line)):
                self._numbers[self._outline(line), position].append(number)
        self._outlines = {self._outline_of(each) for each in samples}

    def draw(self, random: Random) -> ProgramInput:
        return self.vary(random.choice(self._samples), random)

    def vary(
        self, given: ProgramInput, random: Random, constants: Sequence[Constant] = ()
    ) -> ProgramInput:
        renamed = {each: each for each in constants if isinstance(each, str)}
        files = {name: self._varied(text, renamed, random) for name, text in given.files.items()}
        return replace(given, stdin=self._varied(given.stdin, renamed, random), files=files)

    def simpler(self, given: ProgramInput) -> Iterator[ProgramInput]:
        """Only a sample is known to be valid, so one that is shorter is all that can be offered."""
        shorter = (each for each in self._samples if len(repr(each)) < len(repr(given)))
        return iter(sorted(shorter, key=lambda each: len(repr(each))))

    def allows(self, given: ProgramInput) -> bool:
        return self._outline_of(given) in self._outlines

    def _outline_of(self, given: ProgramInput) -> tuple[str, ...]:
        return (
            *given.args,
            *given.files,
            *map(self._outline, (given.stdin, *given.files.values())),
        )

    def _outline(self, text: str) -> str:
        if _BINARY.search(text):
            data = text.encode("utf-8", "surrogateescape")
            return f"{data[:HEADER_BYTES]!r} {len(data)}"

        def stand_in(value: re.Match[str]) -> str:
            return "0" if value[0].isdigit() else value[0] if value[0] in self._kept else "a"

        return _VALUE.sub(stand_in, text)

    def _varied(self, text: str, renamed: dict[str, str], random: Random) -> str:
        if _BINARY.search(text):
            return _varied_bytes(text, random)
        lines = text.split("\n")
        most = max(len(lines), *(len(line.split()) for line in lines))
        for at in random.sample(range(len(lines)), min(len(lines), MAX_CHANGES)):
            # A line of numbers alone is where counts and indexes are.
            limit = most if len(lines) > 1 and not re.search("[A-Za-z]", lines[at]) else -1
            lines[at] = self._varied_numbers(lines[at], limit, random)

        def word(found: re.Match[str]) -> str:
            old = found[0]
            if old not in renamed:
                stays = old in self._kept or len(old) == 1 or random.random() > _CHANGED_SHARE
                renamed[old] = old if stays else _word_like(old, random)
            return renamed[old]

        return re.sub(r"[A-Za-z]+", word, "\n".join(lines))

    def _varied_numbers(self, line: str, kept_up_to: int, random: Random) -> str:
        outline, pieces = self._outline(line), re.split(r"(\d+)", line)
        for position, old in enumerate(pieces[1::2]):
            seen = self._numbers.get((outline, position), [old])
            if (
                random.random() > _CHANGED_SHARE
                or max(map(len, seen)) > 18
                or int(old) <= kept_up_to
            ):
                continue
            new = str(random.randint(min(map(int, seen)), max(map(int, seen))))
            is_padded = any(len(each) > 1 and each[0] == "0" for each in seen)
            pieces[2 * position + 1] = new.zfill(len(old) * is_padded)
        return "".join(pieces)


def _repeated(words: Sequence[str]) -> set[str]:
    return {word for word, count in Counter(words).items() if count > 1}


def _word_like(word: str, random: Random) -> str:
    """No longer, and with the same letter case at each place."""
    cases = [ascii_uppercase if letter.isupper() else ascii_lowercase for letter in word]
    return "".join(map(random.choice, cases[: random.randint(2, len(word))]))


def _varied_bytes(text: str, random: Random) -> str:
    data = bytearray(text.encode("utf-8", "surrogateescape"))
    body = range(HEADER_BYTES, len(data))
    for at in random.sample(body, min(len(body) // 4, MAX_CHANGES)):
        # Padding and alpha channels keep their value, as they recur at a multiple of 12 bytes.
        data[at] = data[random.choice(body[(at - HEADER_BYTES) % 12 :: 12])]
    return data.decode("utf-8", "surrogateescape")
