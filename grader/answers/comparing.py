"""Whether a program's output is right: as text, or through the assignment's reader of facts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from grader.answers.comparers import COMPARERS
from grader.assignment.case_spec import CaseSpec
from grader.assignment.modules import Modules
from grader.assignment.spec import AssignmentSpec
from grader.authoring import ProgramOutput, Reading
from grader.basics.text import clip, printable
from grader.errors import AssignmentError
from grader.records.outcome import Difference, Shown

MAX_FACTS_SHOWN = 40


@dataclass(frozen=True)
class Comparison:
    # What differs, as it reads on from "The program". Empty when all is right.
    complaint: str = ""
    unreadable: bool = False
    difference: Difference | None = None
    expected: tuple[Shown, ...] = ()
    actual: tuple[Shown, ...] = ()
    read_from_output: bool = False

    @property
    def right(self) -> bool:
        return not self.complaint


class OutputJudge:
    """Remembers what it has read, so one should not outlive its submission."""

    def __init__(self, spec: AssignmentSpec, modules: Modules) -> None:
        self._spec = spec
        self._modules = modules
        self._readings: dict[bytes, Reading] = {}
        self._aspects = {case.facts for case in spec.cases if case.facts}

    def read(self, output: bytes) -> Reading | None:
        if self._spec.reader is None:
            return None
        if output not in self._readings:
            with self._modules.blamed("the reader"):
                reading = self._modules.function("reader", "read")(output)
            if not isinstance(reading, Reading):
                raise AssignmentError(f"{self._spec.reader}: read must return a Reading")
            self._readings[output] = reading
        return self._readings[output]

    def remember(self, output: bytes, reading: Reading | None) -> None:
        if reading is not None:
            self._readings[output] = reading

    def compare(self, case: CaseSpec, expected: ProgramOutput, actual: ProgramOutput) -> Comparison:
        if case.facts is not None:
            comparison = self._compare_facts(case.facts, expected.stdout, actual.stdout)
        else:
            comparison = _compare_text(case, "output", expected.stdout, actual.stdout)
        if not comparison.right:
            return comparison
        for name in case.output_files:
            if name not in actual.files:
                return Comparison(f"did not write {name}")
            in_file = _compare_text(case, name, expected.files[name], actual.files[name])
            if not in_file.right:
                return in_file
        if self._spec.policies.ending == "compare" and actual.exit_status != expected.exit_status:
            return Comparison(
                f"ended with exit status {actual.exit_status}, not {expected.exit_status}",
                expected=(Shown("exit status", str(expected.exit_status), differs=True),),
                actual=(Shown("exit status", str(actual.exit_status), differs=True),),
            )
        return comparison

    def facts(self, aspect: str, output: bytes) -> Mapping[str, str] | None:
        reading = self.read(output)
        return None if not reading or aspect in reading.unreadable else reading.facts.get(aspect)

    def against_pin(
        self, case: CaseSpec, pin: str | Mapping[str, str] | None, output: bytes
    ) -> str | None:
        if isinstance(pin, str):
            if found := COMPARERS[case.compare](pin.encode(), output, case.tolerance):
                return (
                    f'expects "{found.expected}" on line {found.line}, but the reference prints '
                    f'"{found.actual}"'
                )
        elif pin:
            facts = self.facts(case.facts or "", output) or {}
            for label, value in pin.items():
                if facts.get(label) != value:
                    return (
                        f"expects {label} to be {value}, but the reference has {facts.get(label)}"
                    )
        return None

    def _compare_facts(self, aspect: str, expected: bytes, actual: bytes) -> Comparison:
        wanted = self.facts(aspect, expected) or {}
        try:
            found = self.facts(aspect, actual)
        except AssignmentError as error:
            # It reads the reference's output, so one odd output need not stop a whole class.
            self.remember(actual, Reading(unreadable=dict.fromkeys(self._aspects, str(error))))
            found = None
        if found is None:
            reasons = (self.read(actual) or Reading()).unreadable
            why = clip(printable(reasons.get(aspect, f"no {aspect} could be found")), 400)
            sentence = why[:1].upper() + why[1:].rstrip(".")
            complaint = f"printed output that could not be read with confidence. {sentence}"
            return Comparison(complaint, unreadable=True, expected=_shown(wanted, []))
        differing = self._modules.optional_function("reader", "differing")
        if differing is None:
            labels = [
                label for label in {**wanted, **found} if wanted.get(label) != found.get(label)
            ]
        else:
            with self._modules.blamed("the reader"):
                labels = list(differing(aspect, wanted, found))
        named = ", ".join(
            labels if len(labels) < 5 else [*labels[:3], f"and {len(labels) - 3} more"]
        )
        return Comparison(
            f"is wrong about {printable(named)}" if labels else "",
            expected=_shown(wanted, labels),
            actual=_shown(dict.fromkeys(wanted, "(not printed)") | dict(found), labels),
            read_from_output=True,
        )


def _compare_text(case: CaseSpec, where: str, expected: bytes, actual: bytes) -> Comparison:
    difference = COMPARERS[case.compare](expected, actual, case.tolerance)
    if difference is None:
        return Comparison()
    verb = "printed something else" if where == "output" else f"wrote something else to {where}"
    return Comparison(
        f"{verb} on line {difference.line}", difference=replace(difference, where=where)
    )


def _shown(facts: Mapping[str, str], differing: list[str]) -> tuple[Shown, ...]:
    return tuple(
        Shown(printable(label), clip(printable(value), 200), differs=label in differing)
        for label, value in list(facts.items())[:MAX_FACTS_SHOWN]
    )
