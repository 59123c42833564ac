import csv
import io

import pytest

from grader.errors import UsageError
from grader.gradebook.book import read_gradebook
from grader.gradebook.export import fill_sheet
from grader.gradebook.lms_sheets import read_sheet
from grader.intake.student import Person
from tests.gradebook.classroom import mark
from tests.gradebook.tables import graded, roster_of, totals, uploaded

WORDS = {
    "en": (
        "Identifier,Full name,Email address,Status,{}Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade),Feedback comments",
        ("Group", "Participant ", "Yes", "No", "Extension granted until: "),
        "Sunday, {} March 2030, 9:30 PM",
    ),
    "de": (
        "ID,Vollständiger Name,E-Mail-Adresse,Status,{}Bewertung,Bestwertung,Änderbar,"
        "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar",
        ("Gruppe", "Teilnehmer/in", "Ja", "Nein", "Abgabe möglich bis: "),
        "Sonntag, {}. März 2030, 21:30",
    ),
    "ja": (
        "ID,フルネーム,メールアドレス,ステータス,{}評点,最大評点,変更可能,提出,評定,コメント",
        ("グループ", "参加者", "Yes", "No", "次の日時まで延長が許可されました: "),
        "2030年 03月 {}日(日曜日) 21:30",
    ),
}
PEOPLE = [
    uploaded(f"Student {n}_{i}", name=f"Student {n}", moodle_id=i)
    for n, i in (("One", "7"), ("Two", "8"))
]
languages = pytest.mark.parametrize("language", WORDS)


def worksheet(language, teams=(), extension=None, maximum="100,00"):
    """Both hand in two days late. The first has an extension, and the second's grade is locked."""
    header, (group, participant, yes, no, until), date = WORDS[language]
    out = io.StringIO()
    out.write(header.format(f"{group}," if teams else "") + "\n")
    status = f"Submitted - {until}{extension or date.format(10)}"
    for n, (student, state, open_) in enumerate(
        zip(PEOPLE, (status, "Submitted"), (yes, no), strict=True)
    ):
        who = student.person
        start = [
            participant + who.moodle_id,
            who.name,
            f"s{n}@example.edu",
            state,
            *teams[n : n + 1],
        ]
        csv.writer(out).writerow([*start, "", maximum, open_, date.format(3), "-", ""])
    return out.getvalue()


def exported(folder, text, lms="moodle", scale=True):
    (folder / "sheet.csv").write_text(text, encoding="utf-8")
    sheet = read_sheet(lms, folder / "sheet.csv", None, ["twice"])
    export = fill_sheet(read_gradebook(folder), sheet, missing_as_zero=False, scale=scale)
    return list(csv.reader(io.StringIO(sheet.filled(export.grades))))[1:], export


@languages
def test_a_worksheet_gives_its_people_their_times_and_their_extensions(tmp_path, language):
    book = graded(tmp_path, PEOPLE, worksheet(language))
    assert totals(book) == {"Student One_7": 80, "Student Two_8": 64}
    assert book.grades[1].student.person.email == "s1@example.edu"


@languages
def test_an_extension_whose_date_cannot_be_read_holds_the_total(tmp_path, language):
    book = graded(tmp_path, PEOPLE, worksheet(language, extension="04/03/2030, 21:30"))
    assert totals(book) == {"Student One_7": None, "Student Two_8": 64}


@languages
@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("-1 for style", "-1 for style"),
        ('=, not ==; "a < b" && c', '=, not ==; "a < b" && c'),
        ("Needs <stdio.h>", "Needs &lt;stdio.h>"),
    ],
)
def test_moodle_shows_a_comment_as_typed_and_a_locked_grade_is_left(
    tmp_path, language, typed, sent
):
    graded(tmp_path, PEOPLE, worksheet(language))
    mark(tmp_path, "Student One_7", comment=typed)
    rows, _ = exported(tmp_path, worksheet(language, maximum="90"))
    assert [(row[4], row[-1]) for row in rows] == [("80", sent), ("", "")]


@languages
@pytest.mark.parametrize("as_roster", [False, True])
@pytest.mark.parametrize(
    "names", [("Group 7", "Group 8"), ("Red", "Blue"), ("Team One", "Team Two")]
)
def test_a_teams_id_is_not_a_participants(tmp_path, language, as_roster, names):
    text = worksheet(language, teams=names[::-1], maximum="90")
    teams = [uploaded(f"{n}_{i}", name=n, moodle_id=i) for n, i in zip(names, "78", strict=True)]
    graded(tmp_path, teams, text if as_roster else None, deadline=None)
    mark(tmp_path, f"{names[1]}_8", override="55", reason="Tells the two apart")
    assert exported(tmp_path, text)[0][0][5] == "55"


def test_the_same_number_in_another_assignment_is_not_the_same_student(tmp_path):
    graded(tmp_path, [uploaded("x", name="Student Three", moodle_id="7")], deadline=None)
    with pytest.raises(UsageError, match="No student of the batch"):
        exported(tmp_path, worksheet("en"))


@pytest.mark.parametrize("maximum", ["", "ninety", "90 pts", "1,000", "(read only)"])
def test_a_maximum_that_cannot_be_read_stops_an_export(tmp_path, maximum):
    graded(tmp_path, PEOPLE, deadline=None)
    canvas = f'Student,ID,Section,Twice (5)\nPoints Possible,,,"{maximum}"\nStudent One,1,A,\n'
    for lms, text in (("moodle", worksheet("en", maximum=maximum)), ("canvas", canvas)):
        with pytest.raises(UsageError, match="cannot be read"):
            exported(tmp_path, text, lms, scale=False)


def test_a_maximum_in_the_thousands_is_read(tmp_path):
    graded(tmp_path, PEOPLE, deadline=None)
    assert exported(tmp_path, worksheet("en", maximum="1,800.00"))[0][0][4] == "1600"


def test_a_roster_of_numbered_ids_is_no_worksheet(tmp_path):
    text = (
        "sid,name,late_days,section,submitted,due\nS1,One,3,A,2030-03-01 10:00,2030-03-02 10:00\n"
    )
    assert roster_of(tmp_path, text).members[0].listed.person == Person("One", sid="S1")


@languages
def test_a_column_and_a_note_that_staff_added_leave_a_worksheet_readable(tmp_path, language):
    header, *rows = worksheet(language).splitlines()
    text = "\n".join([f"{header},late_days", *(f"{row},1" for row in rows), "Checked on Monday"])
    assert totals(graded(tmp_path, PEOPLE, text)) == {"Student One_7": 80, "Student Two_8": 72}
