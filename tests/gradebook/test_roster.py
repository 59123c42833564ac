import pytest

from grader.errors import UsageError
from grader.gradebook.enrolment import enrol
from grader.gradebook.roster import read_roster
from grader.intake.student import Person
from tests.gradebook.tables import uploaded


@pytest.fixture
def roster(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
        return read_roster(tmp_path / "roster.csv")

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("name,sid,late_days\nStüdent One,00123,2\n", "utf-8"),
        ("sep=;\r\nNAME;Student ID;Late Days\r\n;;\r\nStüdent One;00123;2,0\r\n", "cp1252"),
        ("Class list, spring\n\nName\tSID\tlate-days\nStüdent  One \t'00123\t2\n", "utf-16"),
        ("First Name,Last Name,OrgDefinedId,slip days\rStüdent,One,#00123,2\r", "utf-8-sig"),
        ('name, sid, late_days\n"Stu\u0308dent One", ="00123", 2E+00\nTotal,,2\n---\n', "utf-8"),
        ("name,sid,late_days,role\nStüdent One,00123,2,Student\nStaff One,1,,TA\n", "utf-8"),
        ("name,sid,late_days\nStüdent One,00123,2\n" * 2, "utf-8"),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(roster, text, encoding):
    [member] = roster(text, encoding).members
    assert (member.listed.person, member.late_days) == (Person("Stüdent One", sid="00123"), 2)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Student One\nStudent Two\n", "needs a header row"),
        ("name,sid\n", "lists no students"),
        ("name,sid\nOne,1\nTwo,1\n", 'line 3: the sid "1" is also on line 2'),
        ("name,sid\nOne, Student,1\n", "line 2: it has more cells"),
        ("name,late_days\nOne,many\n", 'line 2: late days "many"'),
        ("name,extension\nOne,1.5\n", "whole number"),
        ("name,extension\nOne,3/4/2030\n", "day or the month first"),
        ("sid\n1.23457E+11\n", "shortened the id"),
    ],
)
def test_a_bad_roster_names_the_line_and_the_cause(roster, text, said):
    with pytest.raises(UsageError, match=said):
        roster(text)


@pytest.mark.parametrize("dates", [("3/4/30", "3/14/30"), ("04/03/2030", "14/03/2030")])
def test_one_clear_date_settles_the_order_of_day_and_month(roster, dates):
    first, _ = roster("name,extension\nOne,{}\nTwo,{}\n".format(*dates)).members
    assert first.extended_to == "2030-03-04T23:59:59"


def test_a_column_that_looks_meant_for_lateness_is_not_ignored_silently(roster):
    assert '"Late days used" is not used' in roster("name,Late days used\nOne,1\n").notes[0]


@pytest.mark.parametrize(
    "student",
    [
        uploaded("123"),
        uploaded("SOne"),
        uploaded("one"),
        uploaded("One_Stüdent"),
        uploaded("hw3-poker-sone"),
        uploaded("onestudent_42", canvas_id="42"),
        uploaded("x", name="A Nickname", sid="123"),
        uploaded("x", email="ONE@example.edu"),
        uploaded("x", login="SONE"),
    ],
    ids=lambda student: student.id,
)
def test_a_student_is_found_by_whatever_the_download_has(roster, student):
    text = "name,sid,email,login\nStudent One,00123,one@example.edu,sone\nStudent Two,2,,stwo\n"
    enrolled = enrol([student], roster(text))
    assert [each.name for each in enrolled.missing] == ["Student Two"]
    assert (len(enrolled.students), enrolled.unmatched) == (2, ())


def test_namesakes_are_told_apart_by_id_or_not_at_all(roster):
    twins = roster("name,id,late_days\nStudent One,42,1\nStudent One,43,2\n")
    canvas = [uploaded(f"onestudent_{n}", canvas_id=n) for n in ("42", "43")]
    assert [each.late_days for each in enrol(canvas, twins).students] == [1, 2]
    enrolled = enrol([uploaded("Student One")], twins)
    assert (len(enrolled.unmatched), len(enrolled.missing)) == (1, 2)
    assert "lines 2 and 3" in enrolled.notes[0]
    assert enrol([uploaded("x", name="Student One", sid="44")], twins).unmatched


def test_a_canvas_gradebook_and_a_moodle_worksheet_serve_as_rosters(roster):
    canvas = 'Student,ID,Section\n  Mögliche Punkte,,\n"One, Student",42,A\n"Student, Test",9,A\n'
    [member] = roster(canvas).members
    assert member.listed.person == Person("One, Student", canvas_id="42")
    moodle = (
        "Identifier,Full name,Last modified (submission)\n"
        'Participant 77,Student One,"Friday, 1 March 2030, 11:05 PM"\n'
    )
    [student] = enrol([uploaded("Participant_77", moodle_id="77")], roster(moodle)).students
    assert (student.name, str(student.submitted_at)) == ("Student One", "2030-03-01 23:05:00")


def test_a_teams_work_goes_to_each_member(roster):
    text = "identifier,github_username,group_name\nA,one,Team 1\nB,two,Team 1\nC,three,1\n"
    enrolled = enrol([uploaded("hw3-team-1"), uploaded("hw3-stranger-1")], roster(text))
    assert [(each.id, each.upload, each.partners) for each in enrolled.students] == [
        ("hw3-stranger-1", "hw3-stranger-1", ()),
        ("one", "hw3-team-1", ("two",)),
        ("three", None, ()),
        ("two", "hw3-team-1", ("one",)),
    ]


def test_a_lab_group_that_is_named_like_a_student_is_no_team(roster):
    text = "login,group\nnorth,North\ntwo,North\nthree,North\n"
    enrolled = enrol([uploaded("north"), uploaded("two")], roster(text))
    assert [each.id for each in enrolled.missing] == ["three"]


def test_the_end_of_one_name_is_not_taken_for_another_login(roster):
    enrolled = enrol([uploaded("one"), uploaded("other-two")], roster("login\none\ntwo\n"))
    assert [each.id for each in enrolled.unmatched] == ["other-two"]


def test_someone_missing_gets_an_id_like_the_others(roster):
    text = "name,sid,email\nOne,001,one@example.edu\nTwo,002,two@example.edu\n"
    assert enrol([uploaded("001")], roster(text)).missing[0].id == "002"
