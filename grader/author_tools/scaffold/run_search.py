"""Choosing a program's inputs by what they reach in the solution, and by the mutants they catch."""

import re
from collections.abc import Sequence
from functools import partial
from random import Random

from grader.answers.comparers import COMPARERS
from grader.answers.inputs.forms import FormSpace, size_of
from grader.answers.inputs.like import LikeSpace
from grader.answers.inputs.search import Tried, fewest_covering, search
from grader.answers.inputs.space import InputSpace
from grader.assignment.form_spec import FormSpec
from grader.author_tools.proof.measure import same_output
from grader.author_tools.proof.probe import PROGRAM, Probe, first_caught
from grader.author_tools.scaffold.loosening import loosened, widened
from grader.authoring import ProgramInput, ProgramOutput
from grader.errors import UsageError
from grader.languages.plans import SolutionPlan
from grader.languages.tracing import Tracer

RUNS_WITHIN = 360
RUNS_BEYOND = 120
MAX_TRIED_ON_A_MUTANT = 80
MAX_EDGES = 10
EXAMPLES = 3
_NOT_A_NUMBER = re.compile(rb"(?i)\b(nan|inf)\b")
_COMPLAINT = re.compile(rb"(?i)\b(inv[a-z]*lid|err|usage|illegal|wrong|bad|unknown|must|other)")
Run = tuple[ProgramInput, ProgramOutput]


class RunSearch:
    """Searches within a form, or without one among inputs like the samples."""

    def __init__(
        self, probe: Probe, plan: SolutionPlan, form: FormSpec | None, samples: Sequence[Run]
    ) -> None:
        self._probe = probe
        self._samples = samples
        self._inputs = [given for given, _ in samples]
        if probe.solution is None:
            raise UsageError(
                "The solution does not link, so nothing was written. Give all its files."
            )
        self._tracer = probe.solution
        self._rounded = probe.tracer_of(plan.rounding_variant) if plan.rounding_variant else None
        self.form = (form and samples and loosened(form, self._inputs, self._answers)) or form
        space = FormSpace(self.form) if self.form else LikeSpace(self._inputs)
        tried = self._search(space, RUNS_WITHIN, self._inputs)
        answered = [each for each in tried if isinstance(each.trace.answer, ProgramOutput)]
        self._typed = [each for each in answered if each.given in self._inputs]
        self._sound = self._sound_ones([each for each in answered if each not in self._typed])
        # Generating at grading time would meet the unsound ones too.
        self.is_uneven = len(self._typed) + len(self._sound) < len(answered)
        self._by_size = sorted(self._sound, key=lambda each: size_of(each.given))

    def examples(self) -> list[Run]:
        """A few that are neither tiny nor long, with different answers."""
        start = len(self._by_size) // 3
        by_answer = {repr(each.trace.answer): each for each in reversed(self._by_size[start:])}
        chosen = sorted(by_answer.values(), key=lambda each: size_of(each.given))[:EXAMPLES]
        self._typed += chosen
        return _runs(chosen)

    def edges(self) -> list[Run]:
        """The simplest that reach what the typed ones do not, and any that a mutant needs."""
        known = {branch for each in self._typed for branch in each.trace.branches}
        rest = [each for each in self._by_size if each not in self._typed]
        # Each branch goes to the simplest input that has it; then the fewest of those are kept.
        firsts = {b: n for n, each in reversed(list(enumerate(rest))) for b in each.trace.branches}
        simple = [rest[n] for n in sorted({n for b, n in firsts.items() if b not in known})]
        at = fewest_covering([each.trace.branches for each in simple], known, MAX_EDGES)
        chosen = [simple[number] for number in at]
        pool = [*simple, *self._sound][:MAX_TRIED_ON_A_MUTANT]
        for _, mutant in self._probe.mutants_of(PROGRAM):
            catches = partial(_differ, mutant)
            if not first_caught([*self._typed, *chosen], catches):
                chosen += filter(None, [first_caught(pool, catches)])
        self._typed += chosen
        return _runs(chosen)

    def drawn(self, count: int) -> list[Run]:
        return _runs([each for each in self._sound if each not in self._typed][:count])

    def beyond(self) -> tuple[list[Run], list[Run]]:
        """Inputs outside the form that reach code of their own: promised ones, and doubtful ones.

        That the solution answers an input proves nothing. But where it has a word of its own to
        print, and that is no complaint, the handout must have named the word, and so the case.
        """
        within = [*self._typed, *self._sound]
        if self.form is None or not within:
            return [], []
        wider = FormSpace(widened(self.form, self._probe.constants))
        tried = self._search(wider, RUNS_BEYOND, [])
        tried = [each for each in tried if isinstance(each.trace.answer, ProgramOutput)]
        tried.sort(key=lambda each: size_of(each.given))
        known = set().union(*map(self._novelties, within))
        promised, doubtful = list[Tried[ProgramInput]](), list[Tried[ProgramInput]]()
        for each in tried:
            if new := self._novelties(each) - known:
                known |= new
                [(_, output)] = _runs([each])
                says_more = any(isinstance(one, bytes) for one in new) or not self._samples
                is_plain = output.stdout and not _COMPLAINT.search(output.stdout)
                is_promised = says_more and is_plain and self._sound_ones([each])
                (promised if is_promised else doubtful).append(each)
        return _runs(promised[:MAX_EDGES]), _runs(doubtful[:MAX_EDGES])

    def _novelties(self, tried: Tried[ProgramInput]) -> set[object]:
        [(_, output)] = _runs([tried])
        return {*tried.trace.lines, *(set(_words(output.stdout)) & self._probe.printed_words)}

    def _search(
        self, space: InputSpace[ProgramInput], runs: int, seeds: Sequence[ProgramInput]
    ) -> list[Tried[ProgramInput]]:
        constants = self._probe.constants
        return search(space, self._tracer.runs, Random(0), runs, seeds=seeds, constants=constants)

    def _answers(self, inputs: Sequence[ProgramInput]) -> list[object]:
        return [trace.answer for trace in self._tracer.runs(inputs)]

    def _sound_ones(self, tried: list[Tried[ProgramInput]]) -> list[Tried[ProgramInput]]:
        """Those that end as a sample does, with numbers that any right program would print."""
        outputs = [output for _, output in self._samples]
        statuses = {output.exit_status for output in outputs} or {0}
        spelt = {*self._probe.printed_words, *(w for o in outputs for w in _words(o.stdout))}
        others = self._rounded.runs([each.given for each in tried]) if self._rounded else None
        sound = []
        for number, (_, output) in enumerate(_runs(tried)):
            other = others[number].answer if others else output
            is_steady = not isinstance(other, ProgramOutput) or not COMPARERS["numbers"](
                output.stdout, other.stdout, 1e-6
            )
            is_finite = spelt.issuperset(_NOT_A_NUMBER.findall(output.stdout))
            sound += [tried[number]] * (output.exit_status in statuses and is_finite and is_steady)
        return sound


def _words(text: bytes) -> list[bytes]:
    return re.findall(rb"[A-Za-z]{2,}", text)


def _differ(mutant: Tracer, tried: Sequence[Tried[ProgramInput]]) -> list[bool]:
    traces = zip(tried, mutant.runs([each.given for each in tried]), strict=True)
    return [not same_output(each.trace.answer, trace.answer) for each, trace in traces]


def _runs(tried: Sequence[Tried[ProgramInput]]) -> list[Run]:
    return [(t.given, t.trace.answer) for t in tried if isinstance(t.trace.answer, ProgramOutput)]
