"""Every released name of `grader` and `grader.authoring`, with its fields."""

from pathlib import Path

import pytest

import grader
from grader import authoring
from tests.support import host_sandbox

AUTHORING = "Alike OutsideContract ProgramInput ProgramOutput Reading"
OTHERS = "AssignmentError GraderError Report SandboxError Status UsageError Verdict grade"
MEMBERS = {
    "Status": "graded needs_review missing error",
    "Verdict": "passed wrong_answer crashed exited timed_out out_of_memory over_limit memory_error"
    " leaked missing banned rule_broken not_built not_reached not_run needs_review",
}
# The classes inside a report have no public names, so each is known here by its role.
ATTRIBUTES = {
    "report": "assignment title status status_reason parts penalty manual_points provisional notes"
    " built diagnostics compiler_output sources advice visible_advice seed toolchain sandbox"
    " protections seconds partial from_kit withheld_cases cases score_before_penalty score"
    " max_score unchecked_points passed",
    "part": "name extra_credit cases score max_score",
    "case": "outcome number tag visibility required score max_score rerun_command",
    "outcome": "name verdict summary example findings notes signature",
    "example": "inputs expected actual read_from_output earlier_calls printed difference shrunk"
    " reproduction reproduction_command",
    "value": "label text tiles differs",
    "tile": "text symbol colour",
    "difference": "where line column expected actual offset remark",
    "finding": "kind message file line source_line tool raw place",
    "advice": "tag kind name text hint case",
    "penalty": "reason points",
    "file": "name text",
    "toolchain": "versions shortfalls",
}


def assert_attributes(**records):
    for role, record in records.items():
        assert [name for name in ATTRIBUTES[role].split() if not hasattr(record, name)] == [], role


def test_every_name_is_exported():
    for name in f"{AUTHORING} {OTHERS}".split():
        assert name in grader.__all__
        assert callable(getattr(grader, name))
    for name in AUTHORING.split():
        assert getattr(grader, name) is getattr(authoring, name)
    assert isinstance(grader.__version__, str)


@pytest.mark.parametrize(
    ("name", "fields", "defaults"),
    [
        ("Alike", {"rows": b"\1"}, None),
        ("ProgramInput", {"args": ("a",), "stdin": "b", "files": {"c": "d"}}, [(), "", {}]),
        ("ProgramOutput", {"stdout": b"a", "exit_status": 1, "files": {"b": b"c"}}, [b"", 0, {}]),
        ("Reading", {"facts": {"a": {"b": "c"}}, "unreadable": {"d": "e"}}, [{}, {}]),
    ],
)
def test_authoring_records_keep_their_fields_order_and_defaults(name, fields, defaults):
    record = getattr(authoring, name)
    made = record(*fields.values())
    assert made == record(**fields)
    assert {field: getattr(made, field) for field in fields} == fields
    if defaults:
        assert [getattr(record(), field) for field in fields] == defaults


@pytest.mark.parametrize("enum", MEMBERS)
def test_enums_keep_their_members(enum):
    for value in MEMBERS[enum].split():
        assert getattr(grader, enum)[value.upper()].value == value


def test_verdicts_that_are_not_the_students_fault():
    blameless = [value for value in MEMBERS["Verdict"].split() if not grader.Verdict(value).failed]
    assert blameless == ["passed", "not_run", "needs_review"]


@pytest.mark.parametrize(
    ("name", "status"),
    [("GraderError", 3), ("UsageError", 2), ("AssignmentError", 2), ("SandboxError", 3)],
)
def test_errors_keep_their_exit_statuses(name, status):
    error = getattr(grader, name)("The cause.")
    assert isinstance(error, grader.GraderError)
    assert (str(error), error.exit_status) == ("The cause.", status)


def test_grade_raises_for_faults_that_are_not_the_students():
    with pytest.raises(grader.UsageError):
        grader.grade("sums", "no-such-file.c", sandbox=host_sandbox().name)
    Path("sums/assignment.yaml").write_text("format: 1\n")
    with pytest.raises(grader.AssignmentError):
        grader.grade("sums", "class/one", sandbox=host_sandbox().name)


@pytest.mark.slow
def test_the_report_of_a_library():
    report = grader.grade(
        assignment=Path("tiles"),
        submission=Path("tiles/warned"),
        sandbox=host_sandbox().name,
        seed=7,
    )

    assert isinstance(report, grader.Report)
    assert (report.status, report.passed, report.seed) == (grader.Status.GRADED, False, 7)
    assert (report.score_before_penalty, report.score, report.max_score) == (6, 5, 10)
    case = report.cases[1]
    assert case.outcome.verdict is grader.Verdict.WRONG_ANSWER
    assert_attributes(
        report=report,
        part=report.parts[0],
        case=case,
        outcome=case.outcome,
        example=case.outcome.example,
        value=case.outcome.example.inputs[0],
        tile=case.outcome.example.inputs[0].tiles[0],
        finding=report.diagnostics[0],
        advice=report.advice[0],
        penalty=report.penalty,
        file=report.sources[0],
        toolchain=report.toolchain,
    )


@pytest.mark.slow
def test_the_report_of_a_program():
    report = grader.grade("sums", "class/two/sum.c", sandbox=host_sandbox().name)

    assert (report.score, report.manual_points) == (6, 5)
    assert_attributes(difference=report.cases[1].outcome.example.difference)


@pytest.mark.slow
def test_a_failed_run_is_shrunk_by_the_simpler_hook():
    report = grader.grade("hooks", "hooks/examples/sign-kept", sandbox=host_sandbox().name)

    example = report.cases[-1].outcome.example
    assert example.shrunk
    assert [value.text.strip() for value in example.inputs] == ["2 8"]
