"""What is shown of a pair besides its score."""

from collections import Counter
from dataclasses import dataclass

from grader.similarity.comparison import ClassComparison, ScoredPair
from grader.similarity.features import codes_of, shapes_of
from grader.similarity.liveness import live_statements
from grader.similarity.passages import Excerpt, Statements, common_passages

MAX_SPELLINGS = 12
MIN_SPELLING_CHARACTERS = 4
MIN_SPELLING_WEIGHT = 0.7
# A wrong answer is rare if at most this share of the class gave it, or at most three students.
RARE_ANSWER_SHARE = 0.02


@dataclass(frozen=True)
class WrongAnswer:
    case: str
    # How many submissions of the class have it.
    submissions: int


@dataclass(frozen=True)
class PairEvidence:
    pair: ScoredPair
    identical: bool
    maybe_one_student: bool
    passages: list[tuple[Excerpt, Excerpt]]
    # Names and comments that both have and few others do.
    spellings: list[str]
    wrong_answers: list[WrongAnswer]


class EvidenceFinder:
    """Parses again the few submissions that are shown, so that no tree is kept for the rest."""

    def __init__(self, comparison: ClassComparison) -> None:
        self._comparison = comparison
        self._parsed: dict[int, tuple[Statements, set[str]]] = {}
        self._answer_counts = Counter(key for each in comparison.sets for key in each.wrong_answers)

    def of(self, pair: ScoredPair) -> PairEvidence:
        (left, our_words), (right, their_words) = self._parse(pair.a), self._parse(pair.b)
        a, b = self._comparison.sets[pair.a], self._comparison.sets[pair.b]
        own_files = self._comparison.starter.own_files
        size = self._comparison.class_size
        most = min(max(3, RARE_ANSWER_SHARE * size), size / 2)
        return PairEvidence(
            pair,
            identical=sorted(own_files(a).values()) == sorted(own_files(b).values()),
            maybe_one_student=not (a.rivals.isdisjoint(b.ids) and b.rivals.isdisjoint(a.ids)),
            passages=common_passages(left, right),
            spellings=self._rarest(our_words & their_words),
            wrong_answers=[
                WrongAnswer(case, self._answer_counts[key])
                for key, case in a.wrong_answers.items()
                if key in b.wrong_answers and self._answer_counts[key] <= most
            ],
        )

    def _parse(self, place: int) -> tuple[Statements, set[str]]:
        if place not in self._parsed:
            comparison = self._comparison
            form = comparison.starter.normal_form(comparison.sets[place])
            shapes = shapes_of(live_statements(form.statements))
            outline = Statements(shapes, comparison.structure, comparison.given.statements)
            self._parsed[place] = outline, form.spellings
        return self._parsed[place]

    def _rarest(self, spellings: set[str]) -> list[str]:
        words = [w for w in spellings if sum(map(str.isalnum, w)) >= MIN_SPELLING_CHARACTERS]
        weights = self._comparison.spelling.weights_of(codes_of(words)).tolist()
        ranked = sorted(zip(weights, words, strict=True), key=lambda x: (-x[0], -len(x[1]), x[1]))
        return [word for weight, word in ranked[:MAX_SPELLINGS] if weight >= MIN_SPELLING_WEIGHT]
