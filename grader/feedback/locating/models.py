"""How a submission differs from right code for the same task. None of that code is shown."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from grader.languages.protocol import Language
from grader.languages.tracing import Line

MAX_TOKENS = 6000
_SHINGLE = 4
_BRACES = ("{", "}")


class Outline:
    """Source files as tokens, without comments, braces and the choice of names."""

    def __init__(self, language: Language, sources: Mapping[str, str]) -> None:
        self.words: list[str] = []
        self.lines: list[Line] = []
        for name, text in sorted(sources.items()):
            tokens = [t for t in language.tokens(name, text) if t.kind != "comment"][:MAX_TOKENS]
            for token in tokens:
                is_own = token.kind == "name" and token.text not in language.keywords
                if token.text not in _BRACES:
                    self.words.append("name" if is_own else token.text)
                    self.lines.append((name, token.line))
        self.shingles = frozenset(_shingles(self.words))

    def likeness(self, other: "Outline") -> float:
        """From 0 to 1."""
        return len(self.shingles & other.shingles) / max(len(self.shingles | other.shingles), 1)

    def unusual_lines(self, models: Sequence["Outline"]) -> dict[Line, float]:
        """From 0 to 1 for each line: whether it holds a run of tokens that no model has.

        Where many lines do, the code is just written otherwise, and each counts for less.
        """
        odd: dict[Line, float] = defaultdict(float)
        for start, shingle in enumerate(_shingles(self.words)):
            line = self.lines[start]
            on_one_line = line == self.lines[start + _SHINGLE - 1]
            if on_one_line and not any(shingle in model.shingles for model in models):
                odd[line] = 1
        share = len(odd) / max(len(set(self.lines)), 1)
        return dict.fromkeys(odd, 1 - share)

    def differing_lines(self, model: "Outline") -> dict[Line, float]:
        """The same, for the lines at which this and the model part when read side by side."""
        matcher = SequenceMatcher(None, self.words, model.words, autojunk=len(self.words) > 1500)
        parted = {
            self.lines[place]
            for tag, start, stop, _, _ in matcher.get_opcodes()
            if tag != "equal"
            for place in (range(start, stop) if stop > start else [max(start - 1, 0)])
            if place < len(self.lines)
        }
        return dict.fromkeys(parted, max(len(parted), 1) ** -0.5)


def _shingles(words: Sequence[str]) -> list[int]:
    return list(map(hash, zip(*(words[n:] for n in range(_SHINGLE)), strict=False)))
