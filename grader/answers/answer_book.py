"""The recorded answers that stand in for the reference, and its variants, in a student kit."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, field_serializer, field_validator

from grader.answers.comparing import OutputJudge
from grader.answers.reference import NoAnswer
from grader.answers.tables import CallTable, ExpectedRun, Prepared, wording_of
from grader.answers.wording import Wording
from grader.assignment.model import Assignment
from grader.assignment.values.rows import Rows
from grader.authoring import ProgramInput, ProgramOutput
from grader.basics.storage import digest
from grader.errors import AssignmentError
from grader.languages.programs import encoded, key_of

# Calls and replies are stored as values/wire.py encodes them, so that is part of this format.
# Format 2 added `wording`, `stderr`, and inputs that are not text.
FORMAT_VERSION = 2
_UNKNOWN = NoAnswer("a student kit holds only the answers of its own cases")


class _Stored(BaseModel):
    model_config = ConfigDict(
        extra="forbid", ser_json_bytes="base64", val_json_bytes="base64", defer_build=True
    )


class RecordedCalls(_Stored):
    inputs: bytes
    answers: bytes
    typed: int
    independent: bool


class RecordedOutput(_Stored):
    stdout: bytes
    exit_status: int | None
    files: dict[str, bytes]
    stderr: bytes | None = None

    @classmethod
    def of(cls, output: ProgramOutput) -> "RecordedOutput":
        return cls(
            stdout=output.stdout,
            exit_status=output.exit_status,
            files=dict(output.files),
            stderr=output.stderr,
        )

    def restored(self) -> ProgramOutput:
        return ProgramOutput(self.stdout, self.exit_status, self.files, self.stderr)


class _Bytes(_Stored):
    base64: bytes


class _StoredInput(_Stored):
    args: tuple[str, ...] = ()
    stdin: str | _Bytes = ""
    files: dict[str, str | _Bytes] = {}


def _stored(text: str) -> str | dict[str, str]:
    """JSON cannot hold the surrogates that stand for bytes which are not UTF-8."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _Bytes(base64=encoded(text)).model_dump(mode="json")
    return text


def _restored(text: str | _Bytes) -> str:
    return text if isinstance(text, str) else text.base64.decode("utf-8", "surrogateescape")


class RecordedRun(_Stored):
    given: ProgramInput
    output: RecordedOutput
    generated: bool

    @field_serializer("given")
    def _with_bytes_in_base64(self, given: ProgramInput) -> dict[str, Any]:
        files = {name: _stored(text) for name, text in given.files.items()}
        return {"args": given.args, "stdin": _stored(given.stdin), "files": files}

    @field_validator("given", mode="plain")
    @classmethod
    def _from_base64(cls, given: Any) -> ProgramInput:
        if isinstance(given, ProgramInput):
            return given
        stored = _StoredInput.model_validate(given)
        files = {name: _restored(text) for name, text in stored.files.items()}
        return ProgramInput(stored.args, _restored(stored.stdin), files)


class AnswerBook(_Stored):
    format: int = FORMAT_VERSION
    calls: dict[str, RecordedCalls] = {}
    runs: dict[str, list[RecordedRun]] = {}
    # Learnt from hidden cases too, so that the kit's verdicts are those of the staff.
    wording: Wording | None = None
    # Replies by the call in hexadecimal: the reference's, for tracing a root cause...
    further_replies: dict[str, bytes] = {}
    # ...and each variant's. A variant's outputs go by `run_key`.
    variant_replies: dict[str, dict[str, bytes]] = {}
    variant_outputs: dict[str, dict[str, RecordedOutput]] = {}

    @classmethod
    def of(cls, assignment: Assignment) -> "AnswerBook":
        name = assignment.spec.reference.answers or ""
        try:
            book = cls.model_validate_json(assignment.files[name])
        except ValidationError:
            book = None
        if book is None or book.format > FORMAT_VERSION:
            raise AssignmentError(
                f"{name} is damaged or comes from a newer grader. Unpack the kit again."
            )
        return book

    def prepared(self, assignment: Assignment, judge: OutputJudge) -> Prepared:
        spec = assignment.spec
        for case in spec.cases:
            if case.kind in ("function", "program") and case.name not in {*self.calls, *self.runs}:
                raise AssignmentError(f'The kit has no answers for "{case.name}". Unpack it again.')
        tables = {
            name: CallTable.of(Rows(c.inputs), Rows(c.answers), c.typed, c.independent, spec.limits)
            for name, c in self.calls.items()
        }
        runs = {
            name: tuple(
                ExpectedRun(r.given, r.output.restored(), judge.read(r.output.stdout), r.generated)
                for r in recorded
            )
            for name, recorded in self.runs.items()
        }
        return Prepared(tables, runs, {}, self.wording or wording_of(spec, runs))

    def answer_calls(self, rows: Sequence[bytes], *, independent: bool) -> list[bytes | NoAnswer]:
        return [self.further_replies.get(row.hex(), _UNKNOWN) for row in rows]

    def answer_run(self, given: ProgramInput) -> ProgramOutput | NoAnswer:
        return _UNKNOWN

    def reply(self, variant: str, row: bytes) -> bytes | None:
        return self.variant_replies.get(variant, {}).get(row.hex())

    def output(self, variant: str, given: ProgramInput) -> ProgramOutput | None:
        recorded = self.variant_outputs.get(variant, {}).get(run_key(given))
        return recorded.restored() if recorded else None


def run_key(given: ProgramInput) -> str:
    return digest(key_of(given))
