"""Finding the fewest inputs that catch all the bugs in submissions with full marks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from grader.answers.inputs.search import fewest_covering
from grader.assignment.spec import AssignmentSpec
from grader.audit.audited_class import GradedWork
from grader.audit.dispatch import Dispatcher
from grader.audit.subject import ROUNDED, AnsweredInput, Failure, Subject
from grader.audit.worker import Explore, Judge, Shrink

MAX_ROUNDS = 4
MAX_SHRUNK_IN_A_ROUND = 12
MAX_SHRUNK_TOGETHER = 3
MAX_ALTERNATIVES = 8
# An input that so many with full marks fail may well lie outside the handout.
WIDESPREAD_SHARE = 1 / 3
MIN_WIDESPREAD = 4

# A subject's number, and an input's id.
Key = tuple[int, str]
# A work's key, and a tag in which it has a bug.
Bug = tuple[str, str]


@dataclass
class Candidate:
    """An input that may become a case."""

    key: Key
    given: Any
    tag: str
    size: tuple[int, str]
    answer: Any = None
    # By work: whether only rounding differs. Before `answer` is known, these are only suspected.
    failing: dict[str, bool] = field(default_factory=dict)

    @property
    def bugs(self) -> set[Bug]:
        return {(work, self.tag) for work in self.failing}


def is_widespread(failing: int, full_marks: int) -> bool:
    return failing >= MIN_WIDESPREAD and failing > WIDESPREAD_SHARE * full_marks


class BugSearch:
    """Traced builds suspect, a few suspects shrink an input, and the graded builds confirm."""

    def __init__(
        self,
        spec: AssignmentSpec,
        subjects: Sequence[Subject[Any]],
        works: Iterable[GradedWork],
        dispatcher: Dispatcher,
    ) -> None:
        self._spec = spec
        self._subjects = subjects
        self._works = {work.key: work for work in works if work.has_full_marks}
        self._dispatcher = dispatcher
        self._suspected: dict[Key, Candidate] = {}
        self._confirmed: dict[Key, Candidate] = {}
        # Each unshrunk input that was confirmed, in case its shrunk form proves doubtful.
        self._originals: dict[Key, Candidate] = {}
        # What is known of the graded builds, by input and work. None for a pass.
        self.verdicts: dict[Key, dict[str, Failure | None]] = defaultdict(dict)

    def chosen(self) -> list[Candidate]:
        self._explore()
        for _ in range(MAX_ROUNDS):
            if not (picks := self._picks()):
                break
            self._confirm(picks)
        shrunk, originals = (list(each.values()) for each in (self._confirmed, self._originals))
        return self._cover(
            *([c for c in each if not self._is_doubtful(c)] for each in (shrunk, originals)),
            shrunk,
            originals,
        )

    def _explore(self) -> None:
        tags = {case.name: self._spec.tag_of(case) for case in self._spec.cases}
        tasks = [
            (work, Explore(work.submission, {tags[name] for name in work.failed}))
            for work in self._works.values()
            if self._subjects
        ]
        for (work, _), found in zip(
            tasks, self._dispatcher.results("Searching", tasks), strict=True
        ):
            for number, differences in found.differences.items() if found else ():
                for each in differences:
                    new = self._candidate(number, each.given)
                    if new.key[1] not in self._spec.retired.inputs:
                        known = self._suspected.setdefault(new.key, new)
                        known.failing[work.key] = each.kind == ROUNDED

    def _candidate(self, number: int, given: Any, answer: Any = None) -> Candidate:
        subject = self._subjects[number]
        key = (number, subject.id_of(given))
        return Candidate(key, given, subject.tag_of(given), subject.size_of(given), answer)

    def _is_doubtful(self, candidate: Candidate) -> bool:
        """Such an input must not stand in for others, as its lead may well be turned down."""
        failing = candidate.failing
        return all(failing.values()) or is_widespread(len(failing), len(self._works))

    def _cover(
        self, *tiers: Sequence[Candidate], covered: Iterable[Bug] = (), most: int = 1000
    ) -> list[Candidate]:
        """A later tier is drawn on only for the bugs that the earlier ones miss."""
        chosen, known = list[Candidate](), set(covered)
        for tier in tiers:
            ordered = sorted(tier, key=lambda each: (each.size, each.key))
            for at in fewest_covering([each.bugs for each in ordered], known, most - len(chosen)):
                chosen.append(ordered[at])
                known |= ordered[at].bugs
        return chosen

    def _picks(self) -> list[tuple[Candidate, list[str]]]:
        """Suspected inputs for the bugs that nothing catches yet, each with works to shrink on."""
        sound = {
            bug for c in self._confirmed.values() if not self._is_doubtful(c) for bug in c.bugs
        }
        caught = {bug for each in self._confirmed.values() for bug in each.bugs}
        suspected = list(self._suspected.values())
        most = MAX_SHRUNK_IN_A_ROUND
        picks = self._cover(
            [c for c in suspected if not self._is_doubtful(c)], covered=sound, most=most
        )
        caught |= {bug for each in picks for bug in each.bugs}
        picks += self._cover(suspected, covered=caught, most=most - len(picks))
        found, taken = [], set(sound)
        for pick in sorted(picks, key=lambda each: -len(each.failing)):
            own = [work for work in pick.failing if (work, pick.tag) not in taken] or [
                *pick.failing
            ]
            taken |= pick.bugs
            # Works that fail the same inputs have the same bug. The rarest bug is the easiest lost.
            kinds = {
                frozenset(c.key for c in suspected if w in c.failing): w for w in reversed(own)
            }
            rarest = sorted(kinds, key=lambda keys: (len(keys), kinds[keys]))
            found.append((pick, [kinds[keys] for keys in rarest[:MAX_SHRUNK_TOGETHER]]))
        return found

    def _confirm(self, picks: Sequence[tuple[Candidate, list[str]]]) -> None:
        everything = [*self._suspected.values(), *self._confirmed.values()]
        doubtful = {each.key[1] for each in everything if self._is_doubtful(each)}
        suspects = {bug for each in everything for bug in each.bugs}
        tasks = []
        for pick, works in picks:
            alike = [
                each.given
                for each in sorted(self._suspected.values(), key=lambda each: each.size)
                if (each.key[0], each.tag, each.failing) == (pick.key[0], pick.tag, pick.failing)
            ]
            avoided = {*self._spec.retired.inputs, *(() if self._is_doubtful(pick) else doubtful)}
            submissions = [self._works[work].submission for work in works]
            task = Shrink(pick.key[0], alike[:MAX_ALTERNATIVES], submissions, avoided)
            tasks.append((self._works[works[0]], task))
        wanted: dict[str, list[Candidate]] = defaultdict(list)
        results = self._dispatcher.results("Shrinking", tasks)
        for (pick, _), (_, task), found in zip(picks, tasks, results, strict=True):
            for given in task.inputs:
                self._suspected.pop(self._candidate(task.subject, given).key, None)
            if found and found.ends:
                shrunk, original = (
                    self._candidate(task.subject, e.given, e.answer) for e in found.ends
                )
                shrunk = self._confirmed.setdefault(shrunk.key, shrunk)
                for work in sorted(work for work, tag in suspects if tag == pick.tag):
                    wanted[work].append(shrunk)
                for work in pick.failing if original.key != shrunk.key else ():
                    wanted[work].append(self._originals.setdefault(original.key, original))
        self._judge(wanted)

    def _judge(self, wanted: dict[str, list[Candidate]]) -> None:
        new = {
            w: {c.key: c for c in own if w not in self.verdicts[c.key]} for w, own in wanted.items()
        }
        tasks = [
            (self._works[work], Judge(self._works[work].submission, by_subject(own.values())))
            for work, own in new.items()
            if own
        ]
        for (work, _), found in zip(
            tasks, self._dispatcher.results("Confirming", tasks), strict=True
        ):
            for key, candidate in new[work.key].items() if found else ():
                self.verdicts[key][work.key] = failure = found.failures.get(key)
                if failure and failure.verdict.failed:
                    candidate.failing[work.key] = failure.rounded


def by_subject(candidates: Iterable[Candidate]) -> dict[int, list[AnsweredInput[Any]]]:
    found = defaultdict(list)
    for each in candidates:
        found[each.key[0]].append(AnsweredInput(each.given, each.answer))
    return dict(found)
