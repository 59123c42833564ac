"""Each mistake in an assignment gets its file, its line and a remedy."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.assignment.loader import load_assignment
from grader.assignment.yaml_text import read_document
from grader.errors import AssignmentError
from tests.engine.library import YAML, line_holding, write_library
from tests.support import ROOT, run_grader


def message_for(folder, *changes):
    with pytest.raises(AssignmentError) as raised:
        load_assignment(write_library(folder, *changes))
    return str(raised.value)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("limits:", "limts:", 'unknown key "limts" (did you mean "limits"?)'),
        ("function: box_get", "function: box_gett", 'did you mean "box_get"?'),
        ("format: 1", "format: 2", "newer than this grader reads"),
        ("title: A small library", "title:", '"title" is empty'),
        ("title: A small library", "name: again", '"name" is given twice'),
        ("points: 4\n", "points: 4,5\n", 'a number such as 2.5, not "4,5"'),
        ("points: 4\n", "points: .nan\n", "a number such as"),
        ("    points: 20", "    points: 21", "adds up to 20"),
        ("visibility: after_published", "visibility: published", 'mean "after_published"'),
        ("headers: [lib.h]", "headers: lib.h", "must be a list"),
        ("driver: driver.c", "driver: drivr.c", 'there is no "drivr.c" (did you mean "driver.c"?)'),
        ("{n: int}", "{n: integr}", 'unknown type "integr"'),
        ("max_length: 20", "max: 20", '"max" does not apply'),
        ("min: -50", "min: 60", "not a range"),
        ("with: 4,", "with: 4.5,", "not a whole number"),
        ("with: 4,", "with: 99999999999,", "outside the range of int"),
        ("{with: first, ", "{with: frist, ", 'did you mean "first"?'),
        ("name: total typed", "name: twice typed", "another case has this name"),
        (", calls: [1 2 3, []]", "", "it checks nothing"),
        ("points: 4, generate: {}", "points: 4, generate: {ranges: {item: {}}}", 'mean "items"'),
        ("memory: true, points: 2}", "memory: true, points: 2, compare: exact}", "no meaning"),
        ("  driver: driver.c", "\tdriver: driver.c", "not tabs"),
    ],
)
def test_a_mistake_is_placed_and_explained(tmp_path, old, new, message):
    said = message_for(tmp_path, (old, new))
    line = line_holding(YAML, old)
    assert any(f"assignment.yaml:{line}: " in each and message in each for each in said.split("\n"))


def test_all_mistakes_come_at_once(tmp_path):
    said = message_for(
        tmp_path, ("limits:", "limts:"), ("driver.c", "drivr.c"), ("with: 4,", "with: four,")
    )
    assert said.startswith("3 mistakes:")


def test_a_mistake_in_a_case_file_names_that_file(tmp_path):
    (tmp_path / "more.yaml").write_text(
        "# More.\n- name: extra\n  points: 0\n  functon: twice\n  calls: [1]\n"
    )
    said = message_for(tmp_path, ("    cases:", "    case_files: [more.yaml]\n    cases:"))
    assert said == f'{tmp_path}/more.yaml:4: unknown key "functon" (did you mean "function"?)'


@pytest.mark.parametrize(
    "word", ["2C", "no", "010", "1e3", "0x1F", "~", "on", "12:30", "2030-01-01", "="]
)
def test_a_scalar_stays_what_was_typed(tmp_path, word):
    folder = write_library(tmp_path, ("name: twice typed", f"name: {word}"))
    assert load_assignment(folder).spec.cases[0].name == word


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_another_encoding_and_crlf_load_alike(tmp_path, encoding):
    clean = load_assignment(write_library(tmp_path, ("small", "café")))
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    saved = load_assignment(tmp_path)
    assert (saved.spec, saved.files) == (clean.spec, clean.files)


@pytest.mark.parametrize(
    "text",
    [
        "a: &a [x, x]\n"
        + "".join(
            f"{'a' * (n + 1)}: &{'a' * (n + 1)} [*{'a' * n}, *{'a' * n}]\n" for n in range(1, 40)
        ),
        "a: " + "[" * 200_000,
        "a: &a [*a]",
        "x" * (5 << 20),
    ],
    ids=["doubling aliases", "deep", "circular", "huge"],
)
def test_a_file_past_the_limits_is_refused(tmp_path, text):
    (tmp_path / "big.yaml").write_text(text)
    with pytest.raises(AssignmentError, match=r"more than|larger than|nesting depth"):
        read_document(tmp_path / "big.yaml")


@given(
    start=st.integers(0, len(YAML)),
    length=st.integers(0, 30),
    junk=st.text("[]{}:,-&*<\n 0a", max_size=4),
)
def test_any_damage_gives_an_assignment_or_a_placed_message(tmp_path, start, length, junk):
    write_library(tmp_path, assignment_yaml=YAML[:start] + junk + YAML[start + length :])
    try:
        assert load_assignment(tmp_path).spec.cases
    except AssignmentError as error:
        assert "assignment.yaml:" in str(error)


@pytest.mark.parametrize("merge", ["<<: *a{0}, <<: *a{0}", "<<: [*a{0}, *a{0}]"])
def test_merges_that_multiply_are_refused(tmp_path, merge):
    lines = ["a0: &a0 {x: 1}", *(f"a{n + 1}: &a{n + 1} {{{merge.format(n)}}}" for n in range(28))]
    (tmp_path / "assignment.yaml").write_text("\n".join(lines))
    with pytest.raises(AssignmentError, match="more than 300,000 values"):
        load_assignment(tmp_path)


def test_a_guessed_encoding_is_named_with_the_remedy(tmp_path):
    shutil.copytree(ROOT / "benchmarks/dates", tmp_path / "dates")
    spec = tmp_path / "dates/assignment.yaml"
    spec.write_bytes(spec.read_text().replace("Calendar", "Années et été").encode("cp1252"))
    said = run_grader("check", spec.parent, tmp_path / "absent.c").stderr
    assert f"grader: {spec} is not UTF-8, and was read as Latin-1" in said
    assert "save it as UTF-8" in said
