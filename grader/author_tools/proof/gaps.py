"""Telling when right answers are so plain that code which does nothing would give them."""

from collections.abc import Sequence

from grader.answers.tables import CaseValues

STUB = "an empty stub"


def impostor_of(answered: Sequence[CaseValues]) -> str | None:
    """What would pass these calls of one function, or these runs, in the solution's place."""
    if len({repr(each.inputs) for each in answered}) < 2 or not answered[0].outputs:
        return None
    if all(map(_echoes, answered)):
        return "a copy of the input"
    return "a constant" if len({repr(each.outputs) for each in answered}) == 1 else None


def _echoes(answered: CaseValues) -> bool:
    given, answer = answered.inputs, answered.outputs
    if not answered.function:
        texts = (given.stdin, " ".join(given.args), *given.files.values())
        printed = answer.stdout.decode("utf-8", "surrogateescape").split()
        return bool(printed) and not answer.files and any(printed == t.split() for t in texts)
    first = next(iter(given.values()))
    return all(repr(given.get(name, first)) == repr(value) for name, value in answer.items())
