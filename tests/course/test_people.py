import pytest

from grader.course.people import term_rosters
from grader.course.spec import load_course
from grader.errors import UsageError
from grader.gradebook.enrolment import enrol
from tests.gradebook.tables import uploaded

ROSTER = "name,login,email\nStudent One,sone,one@example.edu\nStudent Two,stwo,two@example.edu\n"
LAYOUTS = {
    "gradescope": [
        uploaded("one@example.edu", name="Student One", email="one@example.edu"),
        uploaded("two@example.edu", name="Student Two", email="two@example.edu"),
    ],
    "canvas": [
        uploaded("onestudent_42", canvas_id="42"),
        uploaded("twostudent_43", canvas_id="43"),
    ],
    "moodle": [
        uploaded("Student One_7", name="Student One", moodle_id="7"),
        uploaded("Student Two_8", name="Student Two", moodle_id="8"),
    ],
    "renumbered": [
        uploaded("Student One_8", name="Student One", moodle_id="8"),
        uploaded("Student Two_7", name="Student Two", moodle_id="7"),
    ],
    "hw1": [uploaded("hw1-one"), uploaded("hw1-two")],
    "hw2": [uploaded("hw2-one"), uploaded("hw2-two")],
}


@pytest.fixture
def term(tmp_path):
    def enrolled(uploads, roster=None, **tables):
        lines = ["timezone: UTC", "late: {days: 3}", "assignments:"]
        for name in uploads:
            table = f", extensions: {name}.csv" * (name in tables)
            lines.append(
                f"- {{name: {name}, assignment: bridge, source: ., due: 2030-03-01{table}}}"
            )
        if roster:
            lines.append("roster: roster.csv")
        for name, text in {"roster": roster or "", **tables}.items():
            (tmp_path / f"{name}.csv").write_text(text)
        (tmp_path / "course.yaml").write_text("\n".join(lines))
        rosters = term_rosters(load_course(tmp_path / "course.yaml"), uploads)
        return {
            name: {each.id: each for each in enrol(uploads[name], rosters[name]).students}
            for name in uploads
        }

    return enrolled


@pytest.mark.parametrize(
    ("names", "roster"),
    [
        (list(LAYOUTS), ROSTER),
        (list(LAYOUTS)[::-1], None),
        (["canvas", "moodle", "renumbered"], None),
        (["hw1", "hw2"], None),
    ],
)
def test_a_student_is_one_person_in_every_layout(term, names, roster):
    batches = term({name: LAYOUTS[name] for name in names}, roster)
    ids = {tuple(batches[name][each.id].term_id for each in LAYOUTS[name]) for name in names}
    [(one, two)] = ids
    assert "one" in one.lower()
    assert "two" in two.lower()
    assert all(len(batch) == 2 for batch in batches.values())


def test_one_download_teaches_the_name_that_another_uses(term):
    uploads = {
        "a": [uploaded("Nick Name_7", name="Nick Name", moodle_id="7")],
        "b": [uploaded("one@example.edu", name="Nick Name", email="one@example.edu")],
    }
    batches = term(uploads, ROSTER)
    assert batches["a"]["Nick Name_7"].term_id == batches["b"]["one@example.edu"].term_id != ""


def test_namesakes_are_nobody_until_a_worksheet_tells_them_apart(term):
    roster = "name,email\nStudent One,a@example.edu\nStudent One,b@example.edu\n"
    uploads = {"a": [uploaded("Student One_7", name="Student One", moodle_id="7")]}
    assert term(uploads, roster)["a"]["Student One_7"].term_id == ""
    sheet = "Identifier,Full name,Email address\nParticipant 7,Student One,b@example.edu\n"
    assert term(uploads, roster, a=sheet)["a"]["Student One_7"].term_id == "b@example.edu"


def test_a_second_repository_is_no_second_person(term):
    uploads = {"hw1": [*LAYOUTS["hw1"], uploaded("hw1-one-1")], "hw2": LAYOUTS["hw2"]}
    batches = term(uploads)
    assert [each.term_id for each in batches["hw1"].values()] == ["one", "one", "two"]
    assert list(batches["hw2"]) == ["hw2-one", "hw2-two"]


def test_late_days_are_the_courses_unless_the_roster_gives_others(term):
    roster = "login,late_days,extra days\none,,2\ntwo,1,\nthree,,\n"
    students = term({"hw1": LAYOUTS["hw1"]}, roster)["hw1"].values()
    assert {s.term_id: (s.late_days, s.extension_days) for s in students} == {
        "one": (5, 0),
        "two": (1, 0),
        "three": (3, 0),
    }


@pytest.mark.parametrize("name", ["sone", "One Student", "one@example.edu", "onestudent_42"])
def test_an_extension_may_name_a_student_in_any_known_way(term, name):
    batch = term({"a": LAYOUTS["canvas"]}, ROSTER, a=f"student,extension\n{name},2\n")["a"]
    assert [each.extension_days for each in batch.values()] == [2, 0]


@pytest.mark.parametrize(
    ("roster", "table", "said"),
    [
        (ROSTER, "login,extension\nsnoe,2\n", "line 2: this row is not surely of one student"),
        (None, "login,excused\nsnoe,yes\n", "line 2: this row is not surely of one student"),
        (ROSTER, "login,late_days\nsone,2\n", "works out the late days"),
        ("login,extension\nsone,2030-03-04\n", "login\n", "a date belongs to one assignment"),
    ],
)
def test_what_would_be_lost_is_refused(term, roster, table, said):
    with pytest.raises(UsageError, match=said):
        term({"hw1": LAYOUTS["hw1"]}, roster, hw1=table)
