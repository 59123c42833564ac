"""Rule cases, which are judged on the source alone."""

from collections.abc import Iterator, Sequence

from grader.assignment.case_spec import CaseSpec
from grader.judging.case_kind import CaseKind
from grader.languages.registry import language_for
from grader.records.outcome import CaseOutcome, Verdict

_VERDICTS = {True: Verdict.PASSED, False: Verdict.RULE_BROKEN, None: Verdict.NEEDS_REVIEW}


class RuleCases(CaseKind):
    independent = True

    def judge(self, cases: Sequence[CaseSpec]) -> Iterator[CaseOutcome]:
        language = language_for(self.context.spec)
        for case in cases:
            assert case.rule is not None
            result = language.check_rule(case.rule, self.context.build.listing.sources)
            yield CaseOutcome(
                case.name,
                _VERDICTS[result.met],
                result.summary,
                findings=result.findings,
                signature="" if result.met else "rule not met",
            )
