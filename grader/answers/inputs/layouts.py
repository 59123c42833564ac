"""Finding the layout that samples share: which values stand alone, and which count a list."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from grader.answers.inputs.fields import REAL
from grader.assignment.form_spec import Piece

MAX_LONE_VALUES = 12
MAX_RECORD_WIDTH = 6
MAX_LAYOUTS = 3000
# Words between blanks; or else numbers, words and marks, for input such as `12:30` or `a,b`.
_TOKENIZERS = (r"(\s*)(\S+)", rf"(\s*)((?<![\w.]){REAL}(?![\w.])|\w+|\S)")

# A node's position at each depth.
Position = tuple[int, ...]
Token = tuple[str, str]


@dataclass(frozen=True)
class Node:
    """A value, or with a `body` a repeat. That is counted, fixed, or goes on to the last values."""

    body: tuple["Node", ...] = ()
    counter: Position | None = None
    # What is added to the counter; or without one, the fixed count.
    count: int | None = None


@dataclass(frozen=True)
class Seen:
    """One value in a sample, with the latest value at each position and the list that it is in."""

    text: str
    earlier: dict[Position, str]
    run: int


@dataclass
class Match:
    """What the samples hold at each position of a layout."""

    layout: tuple[Node, ...]
    values: dict[Position, list[Seen]] = field(default_factory=lambda: defaultdict(list))
    counts: dict[Position, list[int]] = field(default_factory=lambda: defaultdict(list))
    # The blanks before a node, or under (*position, -1) those between the items of a repeat.
    blanks: dict[Position, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    # For each sample, how many of its tokens the layout took.
    ends: list[int] = field(default_factory=list)

    @property
    def cost(self) -> float:
        """Low for a layout that says little, and whose breaks are where the samples' lines are."""
        mixed = sum(len({"\n" in blank for blank in seen}) - 1 for seen in self.blanks.values())
        own = sum(self._cost(node, (n,)) for n, node in enumerate(self.layout))
        return own + mixed * 4 - self._has_end_mark * 2

    @property
    def _has_end_mark(self) -> bool:
        """Whether an uncounted list ends in one value in all of several samples."""
        if len(self.layout) < 2 or not (before := self.layout[-2]).body or before.count is not None:
            return False
        last = [seen.text for seen in self.values.get((len(self.layout) - 1,), ())]
        return len(last) > 1 and len(set(last)) == 1

    def _cost(self, node: Node, at: Position) -> float:
        inner = sum(self._cost(each, (*at, n)) for n, each in enumerate(node.body))
        if not node.body:
            return 1
        is_steady = len(set(self.counts[at])) == 1
        if node.counter is None:
            return inner + (6 if node.count else 12 if is_steady else 4)
        # A count that never varies may be chance, unless a line ends before its list.
        starts_line = any("\n" in blank for blank in self.blanks[at])
        return inner + abs(node.count or 0) + (4 if is_steady and not starts_line else 0)


def layout_of(pieces: Sequence[Piece], above: Position = ()) -> tuple[Node, ...]:
    """The layout of a form, such as the one that a solution's source suggests."""
    named: dict[str, Position] = {}

    def walk(pieces: Sequence[Piece], above: Position) -> Iterator[Node]:
        for number, piece in enumerate(p for p in pieces if p.text is None or p.text.strip()):
            named[piece.name or ""] = at = (*above, number)
            body = tuple(walk(piece.of, at))
            if source := piece.count_source:
                yield Node(body, named.get(source[0], at), source[1])
            else:
                yield Node(
                    body, None, int(piece.repeat or 0) if (piece.repeat or "").isdigit() else None
                )

    return tuple(walk(pieces, above))


def matches(texts: Sequence[str], hint: tuple[Node, ...] = ()) -> Iterator[Match]:
    """The layouts that all the samples have, the likeliest first."""
    for pattern in _TOKENIZERS:
        samples = [re.findall(pattern, text) for text in texts]
        lengths = list(map(len, samples))
        tried = islice(_extensions(samples), MAX_LAYOUTS)
        whole = sorted((m for m in tried if m and m.ends == lengths), key=lambda match: match.cost)
        hinted = _matched(hint, samples) if hint else None
        # The source knows of counts that the samples leave open, and they of those that it hides.
        if hinted and hinted.ends == lengths and not (whole and whole[0].cost + 6 < hinted.cost):
            yield hinted
        yield from whole[:20]


def _extensions(samples: list[list[Token]]) -> Iterator[Match | None]:
    """Breadth first, so that the budget is spent on short layouts."""
    pending = [Match((), ends=[0] * len(samples))]
    best: dict[tuple[int, ...], list[float]] = defaultdict(list)
    for known in pending:
        if all(end == len(tokens) for end, tokens in zip(known.ends, samples, strict=True)):
            continue
        for nodes in _continuations(known, samples):
            yield (found := _matched(known.layout + nodes, samples))
            if found and found.ends != known.ends and len(found.layout) < MAX_LONE_VALUES:
                rivals = best[tuple(found.ends)]
                if sum(cost <= found.cost for cost in rivals) < 2:
                    rivals.append(found.cost)
                    pending.append(found)


def _continuations(known: Match, samples: list[list[Token]]) -> Iterator[tuple[Node, ...]]:
    here, value = (len(known.layout),), Node()
    records = [(value,) * width for width in range(1, MAX_RECORD_WIDTH + 1)]
    counters = [
        at
        for at, seen in known.values.items()
        if len(at) == 1 and all(re.fullmatch(r"\d{1,5}", each.text) for each in seen)
    ][-3:]
    # Cases that each hold a list of their own.
    cases = [(*records[n], Node((value,), (*here, k), 0)) for n in (0, 1) for k in range(n + 1)]
    yield (value,)
    for counter in counters:
        rows = [(Node((value,), other, 0),) for other in counters]
        yield from ((Node(body, counter, 0),) for body in (*records, *rows, *cases))
        yield from ((Node(body, counter, offset),) for body in records[:3] for offset in (1, -1))
    for body in (*records, *cases[:1]):
        yield from ((Node(body),), (Node(body), value))
    rest = samples[0][known.ends[0] :]
    width = next((n for n, (blank, _) in enumerate(rest) if n and "\n" in blank), len(rest))
    if width > 2:
        yield (Node((value,), None, width),)
        yield (Node((Node((value,), None, width),), None, len(rest) // width),)


def _matched(layout: tuple[Node, ...], samples: list[list[Token]]) -> Match | None:
    match = Match(layout)
    for tokens in samples:
        walker = _Walker(match, tokens)
        if not walker.sequence(layout, (), 0):
            return None
        match.ends.append(walker.at)
    return match


class _Walker:
    def __init__(self, match: Match, tokens: list[Token]) -> None:
        self.at = 0
        self._match = match
        self._tokens = tokens
        self._earlier: dict[Position, str] = {}
        self._gap: Position | None = None

    def sequence(self, nodes: Sequence[Node], above: Position, run: int) -> bool:
        for number, node in enumerate(nodes):
            at = (*above, number)
            self._gap = self._gap or at
            if not (
                self._repeat(node, at, len(nodes) - number - 1)
                if node.body
                else self._take(at, run)
            ):
                return False
        return True

    def _take(self, at: Position, run: int) -> bool:
        if self.at == len(self._tokens):
            return False
        blank, text = self._tokens[self.at]
        self._match.blanks[self._gap or at][blank] += 1
        self._match.values[at].append(Seen(text, self._earlier, run))
        if len(at) < 3:
            self._earlier = {**self._earlier, at: text}
        self.at, self._gap = self.at + 1, None
        return True

    def _repeat(self, node: Node, at: Position, after: int) -> bool:
        wanted, count, run = node.count, 0, len(self._match.counts[at])
        if node.counter is not None:
            if not re.fullmatch(r"\d{1,5}", text := self._earlier.get(node.counter, "")):
                return False
            wanted = int(text) + (node.count or 0)
        if (wanted or 0) > len(self._tokens) - self.at:
            return False
        while self.at < len(self._tokens) - after if wanted is None else count < wanted:
            self._gap, start = (*at, -1) if count else self._gap, self.at
            if not self.sequence(node.body, at, run) or self.at == start:
                return False
            count += 1
        self._match.counts[at].append(count)
        self._gap = None
        return True
