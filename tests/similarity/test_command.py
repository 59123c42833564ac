"""What `grader similar` reads, writes and refuses."""

import pytest
import yaml

from grader.assignment.loader import load_assignment
from grader.errors import UsageError
from grader.gradebook.roster import read_roster
from grader.intake.download import open_class
from tests.batch.course import CENTURY_MISSED, DATES, LONG_FEBRUARY, RIGHT, Course
from tests.intake.layouts import LAYOUTS, lay_out, zip_bytes
from tests.similarity.classes import Compared, compare, independent, work, write_class
from tests.support import ROOT, needs, run_grader

COPIED = independent(5) | {"t": work(3, disguise=1)}


@pytest.mark.slow
def test_the_command_needs_no_tools_and_gives_the_same_files_each_time(tmp_path):
    source, written = write_class(tmp_path / "class", COPIED), []
    for seed in "12":
        options = {"PATH": "", "PYTHONHASHSEED": seed}
        run = run_grader("similar", source, "--out", source / "out", env=options)
        assert (run.returncode, run.stderr) == (0, "")
        assert "Compared 6 submissions.\n1 lead to read." in run.stdout
        written.append((source / "out/pairs.csv").read_text())
    assert written[0] == written[1]
    assert written[0].startswith("a,b,score\ns03,t,0.9")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_ids_are_those_of_a_batch_in_every_layout(tmp_path, layout):
    names = ("Student One", "Student Two", "Student Three")
    students = {name: {"dates.c": work(seed).encode()} for seed, name in enumerate(names)}
    source = lay_out(layout, tmp_path, students)
    with open_class(load_assignment(DATES), source) as download:
        expected = {student.id for student in download.students}
    assert set().union(*Compared(source, tmp_path / "out").scores) == expected


def test_members_of_one_group_are_not_a_pair(tmp_path):
    roster = tmp_path / "roster.csv"
    rows = "".join(f"{name},\n" for name in independent(4))
    roster.write_text(f"login,group\n{rows}m1,team\nm2,team\n")
    found = compare(tmp_path, independent(4) | {"team": work(2)}, roster=read_roster(roster))
    assert frozenset(("m1", "m2")) not in found.scores
    assert found.score("m1", "s02") == found.score("m2", "s02") > 0.9
    assert len(found.leads) == 1


def test_partners_are_not_a_pair_when_one_hands_in_again_alone(tmp_path):
    students = {f"Student {n}": {"main.c": work(n).encode()} for n in range(4)}
    source = lay_out("gradescope", tmp_path, students | {"Again": students["Student 0"]}, False)
    partners = ("student0@example.edu", "again@example.edu")
    assert Compared(source, tmp_path / "out").leads == {partners[::-1]}
    [path] = source.rglob("submission_metadata.yml")
    metadata = yaml.safe_load(path.read_text())
    first, last = metadata["submission_9001"], metadata["submission_9005"]
    first[":submitters"] += last[":submitters"]
    last[":created_at"] = last[":created_at"].replace("21:30", "22:30")
    path.write_text(yaml.safe_dump(metadata))
    found = Compared(source, tmp_path / "out")
    assert found.leads == set()
    assert frozenset(partners) not in found.scores


def test_two_clones_that_may_be_one_students_are_marked_so(tmp_path):
    students = {f"hw3-{name}": text for name, text in independent(5).items()}
    students["hw3-s03-1"] = students["hw3-s03"]
    clones = {name: {"main.c": text, ".git/HEAD": ""} for name, text in students.items()}
    assert '"badge plain">may be one student' in compare(tmp_path, clones).page


def test_what_cannot_be_read_is_listed_and_the_rest_is_compared(tmp_path):
    students = independent(4) | {
        "half": {"main.c": work(3, disguise=1), "scan.c": b"%PDF-1.7"},
        "blank": "\n",
        "essay": {"answer.docx": b"words"},
        "cut": {"work.zip": zip_bytes({"main.c": work(1)})[:200]},
    }
    found = compare(tmp_path, students)
    assert found.leads == {("half", "s03")}
    for reason in ("scan.c is a PDF document", "answer.docx", "work.zip", "no code in main.c"):
        assert reason in found.page
    assert len(found.scores) == 8 * 7 / 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encoding_and_line_ends_change_no_score(tmp_path, encoding):
    text = f"/* café */\n{COPIED['t']}"
    saved = {"main.c": text.replace("\n", "\r\n").encode(encoding)}
    plain = compare(tmp_path / "plain", COPIED | {"t": text})
    assert compare(tmp_path / "saved", COPIED | {"t": saved}).scores == plain.scores


def test_an_id_is_no_formula_in_the_table(tmp_path):
    found = compare(tmp_path, {"=1+1": work(1), "a,b": work(2)})
    assert set(found.scores) == {frozenset(("'=1+1", "a,b"))}


def test_of_an_assignment_only_the_starter_is_set_aside(tmp_path):
    found = compare(tmp_path, COPIED, starters=[ROOT / "examples/tally"])
    starter = found.result.comparison.starter
    assert starter.file_names == ["tally.c", "tally.h"]


@pytest.mark.parametrize(
    ("source", "out", "options", "message"),
    [
        ("absent", "out", {}, "does not exist"),
        ("one", "out", {}, "fewer than two submissions"),
        ("class", "class", {}, "is SOURCE itself"),
        ("class", "site/index.html", {}, "is a file"),
        ("class", "site", {}, "was not written by `grader similar`"),
        ("class", "out", {"starters": "absent"}, "does not exist. --starter takes"),
        ("class", "out", {"starters": "site"}, "no source file"),
        ("class", "out", {"archives": "absent"}, "does not exist"),
        ("class", "out", {"archives": "class"}, "is the class itself"),
    ],
)
def test_bad_usage_is_refused_and_nothing_is_written(tmp_path, source, out, options, message):
    write_class(tmp_path / "class", independent(2))
    write_class(tmp_path / "one", independent(1))
    write_class(tmp_path, {"site": "<p>Mine</p>"}, "index.html")
    paths = {option: [tmp_path / path] for option, path in options.items()}
    with pytest.raises(UsageError, match=message):
        Compared(tmp_path / source, tmp_path / out, **paths)
    assert not list(tmp_path.rglob("pairs.csv"))
    assert (tmp_path / "site/index.html").read_text() == "<p>Mine</p>"


@needs("gcc")
@pytest.mark.slow
def test_a_batch_gives_its_starter_and_wrong_answers_and_links_to_the_page(tmp_path):
    def with_helpers(solution, helpers):
        return f"{solution}\n#ifdef NEVER_BUILT\n{helpers}#endif\n"

    solutions = dict.fromkeys(COPIED, CENTURY_MISSED) | dict.fromkeys(("s03", "t"), LONG_FEBRUARY)
    solutions |= {"s00": RIGHT, "s05": CENTURY_MISSED}
    helpers = COPIED | {"s05": work(5)}
    course = Course(tmp_path, {s: with_helpers(solutions[s], helpers[s]) for s in solutions})
    course.hand_in("scanned", b"%PDF-1.7")
    course.grade()
    kept = [course.out / "grades.csv", *course.out.glob("students/*/*")]
    before = [path.read_bytes() for path in kept]

    found = Compared(course.out, course.out / "similar")
    assert found.leads == {("s03", "t")}
    assert found.result.comparison.starter.file_names == ["dates.h"]
    assert '"wrongAnswers": [{"case": "February", "submissions": 2}' in found.page
    # Four have this mistake, which is too many to be evidence.
    assert "centuries" not in found.page
    assert "dates.c is a PDF document" in found.page
    assert 'href="similar/index.html"' in (course.out / "index.html").read_text()
    assert [path.read_bytes() for path in kept] == before
    with pytest.raises(UsageError, match="was not written by"):
        Compared(course.source, course.out)
