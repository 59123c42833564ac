"""Sending a student first to the broken function that their other functions call."""

from collections.abc import Sequence
from dataclasses import replace

from grader.judging.examination import Examination
from grader.records.outcome import Advice, Verdict

# These are already charged to the function in which they occur, and change no caller's answers.
_OWN_FAULTS = (Verdict.MEMORY_ERROR, Verdict.BANNED, Verdict.LEAKED)


def trace_root_causes(examination: Examination, advice: Sequence[Advice]) -> list[Advice]:
    return _through_callees(examination, _through_shared_lines(examination, advice))


def _through_shared_lines(examination: Examination, advice: Sequence[Advice]) -> list[Advice]:
    """One faulty line that several functions or tags run through is one thing to fix."""
    first_with: dict[str, Advice] = {}
    traced: dict[tuple[str, str], Advice] = {}
    for each in advice:
        first = first_with.setdefault(each.text, each)
        if each.kind == "fault" and first.tag != each.tag:
            hint = f"This is the fault shown for {first.tag}: one fix serves both."
            each = replace(each, kind="consequence", name=f"follows from {first.tag}", hint=hint)
        traced.setdefault((each.tag, each.text), each)
    return list(traced.values())


def _through_callees(examination: Examination, advice: Sequence[Advice]) -> list[Advice]:
    """What a caller does wrong is still told, but no mistake of its own is named."""
    spec, functions = examination.spec, examination.functions
    verdicts = {each: examination.outcomes[each.case].verdict for each in advice}
    broken = {each.tag: verdict for each, verdict in verdicts.items() if verdict not in _OWN_FAULTS}
    if functions is None or len(broken) < 2:
        return list(advice)
    # Where the assignment declares the dependence, the answers have already settled it.
    settled = {
        (spec.symbol_of(name), spec.symbol_of(function.builds_on.function))
        for name, function in spec.functions.items()
        if function.builds_on and broken.get(spec.symbol_of(name)) is Verdict.WRONG_ANSWER
    }

    def traced(each: Advice) -> Advice:
        callees = [
            callee
            for callee in broken
            if callee in examination.build.callees.get(each.tag, ())
            and each.tag not in examination.build.callees.get(callee, ())
            and (each.tag, callee) not in settled
        ]
        if not callees or each.kind == "consequence" or verdicts[each] in _OWN_FAULTS:
            return each
        first = callees[0]
        text = f"{each.text} {each.tag} calls {first}, which fails too: fix {first} first."
        return replace(each, kind="consequence", name=f"follows from {first}", text=text, hint="")

    return list(map(traced, advice))
