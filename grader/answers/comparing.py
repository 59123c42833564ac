"""Whether a program's output is right: as text, by a checker, or through a reader of facts."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from grader.answers.comparers import difference_at
from grader.answers.comparison import MAX_SHOWN_CHARACTERS, Comparison, compare_stdout, compare_text
from grader.answers.matching import first_mismatch
from grader.answers.results import Results
from grader.assignment.case_spec import CaseSpec
from grader.assignment.modules import Modules
from grader.assignment.run_spec import OUTPUT_VALIDATOR
from grader.assignment.spec import AssignmentSpec
from grader.assignment.values.shapes import BadValue
from grader.authoring import ProgramInput, ProgramOutput, Reading
from grader.basics.recent import Recent
from grader.basics.text import clip, printable
from grader.errors import AssignmentError
from grader.records.outcome import Shown

MAX_FACTS_SHOWN = 40
MAX_REASON_CHARACTERS = 400


class OutputJudge:
    """Remembers what it has read, so one should not outlive its submission."""

    def __init__(
        self, spec: AssignmentSpec, modules: Modules, recent: Recent[bytes, Reading] | None = None
    ) -> None:
        """A class may share `recent`, since a reader sees nothing but the output."""
        self._recent = recent or Recent()
        self._spec = spec
        self._modules = modules
        self._readings: dict[bytes, Reading] = {}
        self._aspects = {case.facts for case in spec.cases if case.facts}

    def read(self, output: bytes) -> Reading | None:
        if self._spec.reader is None:
            return None
        if output not in self._readings:
            self._readings[output] = self._recent.get(output, partial(self._read_anew, output))
        return self._readings[output]

    def _read_anew(self, output: bytes) -> Reading:
        with self._modules.blamed("the reader"):
            reading = self._modules.function("reader", "read")(output)
        if not isinstance(reading, Reading):
            raise AssignmentError(f"{self._spec.reader}: read must return a Reading")
        return reading

    def remember(self, output: bytes, reading: Reading | None) -> None:
        if reading is not None:
            self._readings[output] = reading

    def compare(
        self,
        case: CaseSpec,
        expected: ProgramOutput,
        actual: ProgramOutput,
        given: ProgramInput | None = None,
        results: Callable[[], Results] | None = None,
    ) -> Comparison:
        """`results` compares the standard outputs by their results. It is called only at need."""
        comparison = Comparison()
        if case.checker is not None:
            comparison = self._check(case.checker, given or ProgramInput(), expected, actual)
        elif case.facts is not None:
            comparison = self._compare_facts(case.facts, expected.stdout, actual.stdout)
        elif case.compare != "exit_status":
            comparison = compare_stdout(case, expected.stdout, actual.stdout, results)
        # A slip in the wording must not hide a fault elsewhere, nor a doubt a sure one.
        if comparison.right or comparison.wording_only or comparison.unreadable:
            return next(self._other_faults(case, expected, actual), comparison)
        return comparison

    def _other_faults(
        self, case: CaseSpec, expected: ProgramOutput, actual: ProgramOutput
    ) -> Iterator[Comparison]:
        texts = [
            (n, expected.files[n], actual.files.get(n))
            for n in case.output_files
            if not case.checker
        ]
        if expected.stderr is not None and not case.checker:
            texts.append(("standard error", expected.stderr, actual.stderr or b""))
        for name, wanted, written in texts:
            if written is None:
                yield Comparison(f"did not write {name}")
            elif not (comparison := compare_text(case, name, wanted, written)).right:
                yield comparison
        counts = self._spec.policies.ending == "compare" or case.compare == "exit_status"
        if (
            counts
            and case.compare != "wording"
            and expected.exit_status not in (None, actual.exit_status)
        ):
            yield Comparison(
                f"ended with exit status {actual.exit_status}, not {expected.exit_status}",
                expected=(Shown("exit status", str(expected.exit_status), differs=True),),
                actual=(Shown("exit status", str(actual.exit_status), differs=True),),
            )

    def checker_says(
        self, name: str, given: ProgramInput, expected: ProgramOutput, actual: ProgramOutput
    ) -> str:
        """Why the checker refuses an output, or nothing if it accepts it."""
        with self._modules.blamed(f"the checker {name}"):
            answer = self._modules.function("checkers", name)(given, expected, actual)
            if not isinstance(answer, bool | str) or answer == "":
                raise BadValue(f"it must return True, False or a reason, not {answer!r:.60}")
        if isinstance(answer, str):
            return clip(printable(answer), MAX_REASON_CHARACTERS).rstrip(".")
        return "" if answer else "the checker refuses it"

    def _check(
        self, name: str, given: ProgramInput, expected: ProgramOutput, actual: ProgramOutput
    ) -> Comparison:
        label = "the answer file" if name == OUTPUT_VALIDATOR else "one right output"
        shown = (Shown(label, clip(printable(expected.stdout), MAX_SHOWN_CHARACTERS)),)
        try:
            reason = self.checker_says(name, given, expected, actual)
        except AssignmentError as error:
            # It accepts the expected output, so one odd output need not stop a whole class.
            why = clip(printable(str(error)), MAX_REASON_CHARACTERS).rstrip(".")
            complaint = f"printed output that could not be judged ({why})"
            return Comparison(complaint, unreadable=True, expected=shown)
        return Comparison(reason and f"gave a wrong answer: {reason}", expected=shown)

    def facts(self, aspect: str, output: bytes) -> Mapping[str, str] | None:
        reading = self.read(output)
        return None if not reading or aspect in reading.unreadable else reading.facts.get(aspect)

    def against_pin(
        self, case: CaseSpec, pin: str | Mapping[str, str] | None, output: bytes
    ) -> str | None:
        if isinstance(pin, str):
            if mismatch := first_mismatch(case, pin.encode(), output):
                found = difference_at(mismatch, pin.encode(), output, "output")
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
            why = clip(
                printable(reasons.get(aspect, f"no {aspect} could be found")), MAX_REASON_CHARACTERS
            )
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


def _shown(facts: Mapping[str, str], differing: list[str]) -> tuple[Shown, ...]:
    return tuple(
        Shown(printable(label), clip(printable(value), 200), differs=label in differing)
        for label, value in list(facts.items())[:MAX_FACTS_SHOWN]
    )
