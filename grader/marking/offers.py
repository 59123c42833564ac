"""Marks that others got for the same code, offered again. Nothing here applies one."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grader.gradebook.marks_log import Key, MarksLog
from grader.marking.shapes import SourceFile, unspaced

MAX_REMARKS = 500
# A large class says so much about common lines that the rest would bury the code.
MAX_OFFERS_AT_A_LINE = 3
MAX_LINE_OFFERS = 20
MAX_SAID_AT_A_LINE = 10
# Shorter functions come out alike whoever writes them.
MIN_TWIN_TOKENS = 40


class EarlierComment(NamedTuple):
    """A comment's words, and the rubric item that went with it, if any."""

    text: str
    item: str


@dataclass(frozen=True)
class Offer:
    file: str
    line: int
    remark: EarlierComment
    # The function that is identical to a marked one. Empty if only the line is.
    twin: str


class EarlierMarks:
    """An index of the log. Each mark carries the shapes of its code, so no source is read."""

    def __init__(self, log: MarksLog) -> None:
        self._uses: Counter[EarlierComment] = Counter()
        self._by_function: dict[str, Counter[tuple[int, EarlierComment]]] = defaultdict(Counter)
        self._by_shape: dict[str, Counter[EarlierComment]] = defaultdict(Counter)
        self._by_code: dict[str, Counter[EarlierComment]] = defaultdict(Counter)
        # The items of each marked student: by each of their functions, and by all together.
        self._items_by_function: dict[str, dict[str, set[str]]] = defaultdict(dict)
        self._items_by_work: dict[tuple[str, ...], dict[str, tuple[str, ...]]] = defaultdict(dict)
        for student in log.students:
            for key, value, _ in log.values_of(student):
                if key == Key(student, "manual") and value.flag and value.points is None:
                    self._items_by_work[value.shapes][student] = value.items
                    for shape in value.shapes:
                        self._items_by_function[shape][student] = set(value.items)
                elif key.field == "line":
                    remark = EarlierComment(value.text, "".join(value.items[:1]))
                    function, line = (*value.shapes, "", "")[:2]
                    self._uses[remark] += 1
                    self._by_function[function][value.token, remark] += 1
                    self._by_shape[line][remark] += 1
                    self._by_code[unspaced(value.code)][remark] += 1

    @property
    def remarks(self) -> list[tuple[EarlierComment, int]]:
        """With how often each was made, the commonest first."""
        return self._uses.most_common(MAX_REMARKS)

    def at_line(self, file: SourceFile, line: int) -> list[EarlierComment]:
        """What was said most often of a line that reads the same, however short it is."""
        said = _commonest(self._by_code, unspaced(file.lines[line - 1]), MAX_SAID_AT_A_LINE)
        return [remark for remark, _ in said]

    def offers(self, file: SourceFile) -> list[Offer]:
        """All comments on identical functions, and the commonest on lines that are alike."""
        found: dict[tuple[int, EarlierComment], str] = {}
        for function in file.functions:
            for token, remark in self._by_function.get(function.shape, ()):
                line = function.tokens[min(token, len(function.tokens) - 1)].line
                found.setdefault((line, remark), function.definition.name)
        at_lines: Counter[tuple[int, EarlierComment]] = Counter()
        for line in range(1, len(file.lines) + 1) if self._uses else ():
            said = _commonest(self._by_shape, file.line_shape(line), MAX_OFFERS_AT_A_LINE)
            at_lines.update({(line, r): uses for r, uses in said if (line, r) not in found})
        found |= {offer: "" for offer, _ in at_lines.most_common(MAX_LINE_OFFERS)}
        return [Offer(file.name, line, remark, twin) for (line, remark), twin in found.items()]

    def items_of_twin(self, student: str, files: Sequence[SourceFile]) -> tuple[str, ...] | None:
        """The usual items of those whose every function is identical to this student's."""
        shapes = work_shapes(files)
        others = self._items_by_work.get(shapes, {}) if shapes else {}
        given = Counter(items for other, items in others.items() if other != student)
        return given.most_common(1)[0][0] if given else None

    def items_by_function(self, student: str, files: Sequence[SourceFile]) -> dict[str, str]:
        """Each item that everyone with an identical function got, with that function's name."""
        hints: dict[str, str] = {}
        for function in (function for file in files for function in file.functions):
            marked = self._items_by_function.get(function.shape, {})
            others = [items for other, items in marked.items() if other != student]
            if others and len(function.tokens) >= MIN_TWIN_TOKENS:
                for item in set.intersection(*others):
                    hints.setdefault(item, function.definition.name)
        return hints


def _commonest(
    index: Mapping[str, Counter[EarlierComment]], key: str, most: int
) -> list[tuple[EarlierComment, int]]:
    return index[key].most_common(most) if key and key in index else []


def work_shapes(files: Sequence[SourceFile]) -> tuple[str, ...]:
    return tuple(sorted(function.shape for file in files for function in file.functions))
