"""Looking for inputs on which submissions differ from the reference, and shrinking those."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Any, Generic

from grader.answers.inputs.search import fewest_covering, search
from grader.answers.inputs.space import Constant, Input
from grader.audit.subject import ENDED, ROUNDED, WRONG, AnsweredInput, Subject
from grader.judging.context import Context
from grader.languages.tracing import MAX_STEPS, Trace, Tracer
from grader.records.outcome import Verdict

# Of a subject's budget, so much goes to inputs that the whole class is tried on.
SHARED_SHARE = 0.6
GUIDED_ROUNDS = 2
# Where inputs take many steps, fewer are tried.
MAX_SHARED_STEPS = 2 * MAX_STEPS
MIN_SHARED = 10
# A run of the graded build takes a round trip of its own.
MAX_UNTRACED = 40
MAX_OWN_FINDS = 6
SHRINK_ROUNDS = 14
SHRINK_ROUND_SIZE = 30


class Oracle(Generic[Input]):
    """Quick answers: the traced model solution's, or without one the reference's own."""

    def __init__(self, subject: Subject[Input], tracer: Tracer | None, is_reference: bool) -> None:
        self.subject = subject
        self._tracer = tracer
        self._answering = tracer if is_reference else None

    def answered(self, inputs: Sequence[Input]) -> list[AnsweredInput[Input]]:
        """Those that have an answer."""
        if not inputs:
            return []
        if self._answering is None:
            answers = self.subject.answers(inputs)
        else:
            traces = self.subject.trace(self._answering, inputs)
            answers = list(map(self.subject.answer_in, inputs, traces))
        return [
            AnsweredInput(*pair)
            for pair in zip(inputs, answers, strict=True)
            if pair[1] is not None
        ]

    def shared_inputs(self, random: Random, avoided: Collection[str]) -> list[AnsweredInput[Input]]:
        """First those that cover the solution's branches, then others as they came."""
        subject, tracer = self.subject, self._tracer
        wanted = round(subject.budget * SHARED_SHARE)
        # Draws leave room for what the solution's branches know nothing of.
        drawn = list(
            {repr(w): w for w in (subject.space.draw(random) for _ in range(wanted))}.values()
        )
        if tracer is None:
            return self.answered([each for each in drawn if subject.id_of(each) not in avoided])
        seeds = [*drawn, *(each.given for each in subject.known)]
        tried = search(
            subject.space,
            lambda new: subject.trace(tracer, new),
            random,
            3 * wanted,
            seeds=seeds,
            size=wanted,
        )
        tried = [
            t for t in tried if t.trace.answer is not None and subject.id_of(t.given) not in avoided
        ]
        by_size = sorted(tried, key=lambda each: subject.size_of(each.given))
        covering = fewest_covering([each.trace.branches for each in by_size], most=wanted // 2)
        smallest = by_size[: wanted // 10]
        ordered = {id(t): t for t in (*smallest, *(by_size[at] for at in covering), *tried)}
        chosen, steps = list[Input](), 0
        for each in islice(ordered.values(), wanted):
            if steps + each.trace.steps <= MAX_SHARED_STEPS or len(chosen) < MIN_SHARED:
                chosen.append(each.given)
                steps += each.trace.steps
        return self.answered(chosen)


@dataclass(frozen=True)
class Difference(Generic[Input]):
    """An input on which a submission seems to be wrong. Only the graded build can tell."""

    given: Input
    # ENDED, WRONG or ROUNDED.
    kind: str


class Explorer(Generic[Input]):
    """One submission, tried on one subject's inputs. It counts its runs."""

    def __init__(
        self,
        oracle: Oracle[Input],
        context: Context,
        tracer: Tracer | None,
        skipped: Collection[str],
    ) -> None:
        """`skipped` are the tags in which the submission is known to be wrong."""
        self._oracle = oracle
        self._subject = oracle.subject
        self._context = context
        self._tracer = tracer
        self._skipped = skipped
        self._traces: dict[str, Trace] = {}
        self._screen: Any = None
        self.runs = 0

    def explore(
        self, shared: Sequence[AnsweredInput[Input]], random: Random, constants: Sequence[Constant]
    ) -> list[Difference[Input]]:
        """Each shared input that differs, and the simplest few of its own."""
        subject = self._subject
        found = self.differences(shared)
        if self._tracer is None:
            return found
        seeds = {repr(each.given): each.given for each in (*subject.known, *shared)}
        guided = round(len(shared) * (1 / SHARED_SHARE - 1))
        tried = search(
            subject.space,
            self._traced,
            random,
            len(seeds) + guided,
            seeds=seeds.values(),
            constants=constants,
            size=max(guided // GUIDED_ROUNDS, 1) + 1,
        )
        own = self.differences(
            self._oracle.answered([t.given for t in tried if repr(t.given) not in seeds])
        )
        own.sort(key=lambda each: (each.kind == ROUNDED, subject.size_of(each.given)))
        # Paths through the code tell one bug from another.
        by_path = {self._traces[repr(each.given)].blocks: each for each in reversed(own)}
        firsts = {id(each): each for each in (*(e for e in own if e in by_path.values()), *own)}
        return found + list(firsts.values())[:MAX_OWN_FINDS]

    def differences(self, inputs: Sequence[AnsweredInput[Input]]) -> list[Difference[Input]]:
        inputs = [each for each in inputs if self._subject.tag_of(each.given) not in self._skipped]
        if self._screen is None and self._tracer is not None:
            self._calibrate([each.given for each in inputs])
        if self._tracer is not None:
            kinds = list(map(self._screen, inputs, self._traced([each.given for each in inputs])))
        else:
            inputs = inputs[:MAX_UNTRACED]
            self.runs += len(inputs)
            kinds = [
                (ROUNDED if f.rounded else WRONG if f.verdict is Verdict.WRONG_ANSWER else ENDED)
                if f and f.verdict.failed
                else None
                for f in self._subject.judge(self._context, inputs)
            ]
        return [Difference(e.given, kind) for e, kind in zip(inputs, kinds, strict=True) if kind]

    def _calibrate(self, ahead: Sequence[Input]) -> None:
        """Gives up on a traced build that fails what the graded one passed."""
        subject = self._subject
        known = [each.given for each in subject.known]
        traces = self._traced([*known, *ahead])[: len(known)]
        self._screen = subject.screen(self._context, traces)
        pairs = zip(subject.known, traces, strict=True)
        wrong = [
            self._screen(*pair)
            for pair in pairs
            if subject.tag_of(pair[0].given) not in self._skipped
        ]
        if 2 * sum(map(bool, wrong)) > len(wrong):
            self._tracer = None

    def _traced(self, inputs: Sequence[Input]) -> list[Trace]:
        assert self._tracer is not None
        new = {
            key: given
            for given in inputs
            if (key := repr(given)) not in self._traces
            and self._subject.tag_of(given) not in self._skipped
        }
        if new:
            self.runs += len(new)
            traces = self._subject.trace(self._tracer, list(new.values()))
            self._traces.update(zip(new, traces, strict=True))
        return [self._traces.get(repr(given), Trace()) for given in inputs]


def shrink_together(
    oracle: Oracle[Input],
    explorers: Sequence[Explorer[Input]],
    given: Input,
    avoided: Collection[str],
) -> list[Input]:
    """Ever simpler inputs that all these submissions fail as they fail the first."""
    subject, chain = oracle.subject, [given]
    first = oracle.answered([given])
    kinds = [(each, found[0].kind) for each in explorers if (found := each.differences(first))]
    untried = subject.space.simpler(given)
    for _ in range(SHRINK_ROUNDS if kinds else 0):
        if not (batch := list(islice(untried, SHRINK_ROUND_SIZE))):
            break
        left = oracle.answered(
            [e for e in batch if e not in chain and subject.id_of(e) not in avoided]
        )
        for explorer, kind in kinds:
            alike = [each.given for each in explorer.differences(left) if each.kind == kind]
            left = [each for each in left if each.given in alike]
        if left:
            chain.append(left[0].given)
            untried = subject.space.simpler(chain[-1])
    return chain
