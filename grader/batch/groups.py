"""Students grouped by identical wrong behaviour, so that one explanation serves each group."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from grader.batch.summary import BUILD_TAG, Behaviour, Summary
from grader.records.outcome import Advice, CaseOutcome, Finding
from grader.records.report import Report

MAX_GROUPS = 80
MAX_FINDINGS = 2


@dataclass(frozen=True)
class BehaviourGroup:
    behaviour: Behaviour
    # Positions in the class list. The example is the first member's.
    members: tuple[int, ...]
    advice: Advice | None
    case: CaseOutcome | None
    findings: tuple[Finding, ...]


def group_by_behaviour(
    summaries: Sequence[Summary], report_of: Callable[[str], Report]
) -> tuple[list[BehaviourGroup], int]:
    """The largest groups first, and how many more there are."""
    members: dict[str, list[int]] = defaultdict(list)
    behaviours: dict[str, Behaviour] = {}
    for position, summary in enumerate(summaries):
        for behaviour in summary.behaviours:
            members[behaviour.key].append(position)
            behaviours.setdefault(behaviour.key, behaviour)
    ranked = sorted(
        behaviours.values(), key=lambda b: (-len(members[b.key]), not b.named, b.tag, b.title)
    )
    groups = []
    for behaviour in ranked[:MAX_GROUPS]:
        positions = members[behaviour.key]
        report = report_of(summaries[positions[0]].report_key)
        groups.append(_with_example(behaviour, positions, report))
    return groups, len(ranked) - len(groups)


def identical_work(
    summaries: Sequence[Summary], report_of: Callable[[str], Report], starter: Mapping[str, str]
) -> tuple[tuple[int, ...], ...]:
    """Sets of students with the same code, the largest first.

    A team, one person's several uploads and the untouched starter do not count.
    """
    alike: dict[str, list[int]] = defaultdict(list)
    for position, summary in enumerate(summaries):
        if summary.code_digest:
            alike[summary.code_digest].append(position)
    given = {"", *("".join(text.split()) for text in starter.values())}

    def counts(positions: list[int]) -> bool:
        students = [summaries[position].entry.student for position in positions]
        first = students[0]
        if all(each.upload == first.upload or each.id in first.rivals for each in students):
            return False
        sources = report_of(summaries[positions[0]].report_key).sources
        return any("".join(source.text.split()) not in given for source in sources)

    return tuple(sorted(map(tuple, filter(counts, alike.values())), key=len, reverse=True))


def _with_example(behaviour: Behaviour, members: list[int], report: Report) -> BehaviourGroup:
    case = next((c.outcome for c in report.cases if c.outcome.name == behaviour.case), None)
    advice = next(
        (a for a in report.advice if (a.tag, a.name) == (behaviour.tag, behaviour.title)), None
    )
    findings = case.findings if case else report.diagnostics if behaviour.tag == BUILD_TAG else ()
    return BehaviourGroup(behaviour, tuple(members), advice, case, findings[:MAX_FINDINGS])
