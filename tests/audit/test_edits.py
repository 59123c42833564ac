"""Accepted leads are written into YAML of any layout, and `retired` is checked."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.answers.input_ids import run_id
from grader.assignment.loader import load_assignment
from grader.audit.edits import CannotEdit, EditedAssignment
from grader.audit.record import NewCase, Retirement
from grader.authoring import ProgramInput
from grader.errors import AssignmentError

HEAD = "format: 1\nname: hw\ntitle: Café\npoints: 9\nbuild: {python: {}}\n"
ONE, TWO = ({"name": n, "points": p, "runs": [{"stdout": n}]} for n, p in (("one", 6), ("two", 3)))
PARTS = {"parts": [{"name": "all", "points": 9, "cases": [ONE, TWO]}]}
BLOCK = """\
parts:
  - name: all
    points: 9
    cases:
      - name: one
        points: 6  # most
        runs: [{stdout: one}]
      - name: two
        points: 3
        runs:
          - stdout: |
              text
              # no comment
"""
LAYOUTS = {
    "block": BLOCK,
    "comments after": f"{BLOCK}\n# The end.\nseed: 4\n",
    "no last line break": BLOCK + "seed: 4",
    "document end": f"{BLOCK}...\n",
    "not indented": yaml.safe_dump(PARTS, sort_keys=False),
    "flow": yaml.safe_dump(PARTS, default_flow_style=True)[1:-2] + "\n",
    "retired in flow": f"retired: {{inputs: {{abc: x}}, cases: []}}\n{BLOCK}",
    "retired in block": f"retired:\n  inputs:\n    abc: x\n\n{BLOCK}",
    "case file": "parts: [{name: all, points: 9, case_files: [more.yaml]}]\n",
}


def new_case(stdin="1\n", points=1.5):
    return NewCase(
        {"name": "new", "points": points, "runs": [{"stdin": stdin, "stdout": "x"}]}, "one"
    )


def opened(folder, content):
    (folder / "assignment.yaml").write_bytes(
        content.encode() if isinstance(content, str) else content
    )
    (folder / "more.yaml").write_text(yaml.safe_dump([ONE, TWO]))
    return EditedAssignment(load_assignment(folder))


def weights(edited):
    return {case.name: case.points for case in edited.assignment.spec.cases}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_takes_a_case_and_retirements(tmp_path, layout):
    edited = opened(tmp_path, HEAD + LAYOUTS[layout]).with_case(new_case(), "Why.")
    assert weights(edited) == {"one": 4.5, "two": 3, "new": 1.5}
    cases = {"two": ("1e3", "007")}
    edited = edited.with_retired(Retirement({"1e3": "a: b # c"}, cases))
    assert "two" in weights(edited)
    edited = edited.with_retired(Retirement({"007": "null"}, cases))
    assert weights(edited) == {"one": 6.75, "new": 2.25}
    assert weights(edited.with_retired(Retirement(cases={"new": ()}))) == {"one": 9}
    assert edited.assignment.spec.retired.inputs.items() >= {("1e3", "a: b # c"), ("007", "null")}
    assert (tmp_path / "assignment.yaml").read_text() == HEAD + LAYOUTS[layout]


@pytest.mark.filterwarnings("ignore::UnicodeWarning")
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_rest_of_the_file_stays_as_it_was_saved(tmp_path, codec, newline):
    def saved(text):
        return text.replace("\n", newline).encode(codec)

    [content] = opened(tmp_path, saved(HEAD + BLOCK)).with_case(new_case(points=1)).unsaved.values()
    added = "      - name: new\n        points: 1\n        runs:\n"
    added += '          - {stdin: "1\\n", stdout: x}\n'
    assert content == saved(HEAD + BLOCK.replace("6  #", "5  #") + added)


@settings(max_examples=30)
@given(st.text(max_size=30))
def test_any_text_survives_as_an_input(tmp_path_factory, text):
    edited = opened(tmp_path_factory.mktemp("hw"), HEAD + BLOCK).with_case(new_case(text))
    assert edited.assignment.spec.cases[-1].runs[0].stdin == text


def test_points_that_other_cases_inherit_are_not_touched(tmp_path):
    cases = "[&a {name: one, points: 4.5, runs: [{stdout: x}]}, {<<: *a, name: two}]"
    with pytest.raises(CannotEdit, match="would not load"):
        opened(tmp_path, f"{HEAD}parts: [{{name: all, points: 9, cases: {cases}}}]\n").with_case(
            new_case()
        )


def test_a_folder_of_answer_files_gives_from_its_own_points(tmp_path):
    for name in ("a/1.in", "a/1.out", "b/1.in", "b/1.out"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("1\n")
    folders = "      - {folder: a, points: 5}\n      - {folder: b, points: 4}\n"
    edited = opened(
        tmp_path, f"{HEAD}parts:\n  - name: all\n    points: 9\n    answer_files:\n{folders}"
    )
    assert weights(edited.with_case(NewCase(new_case().keys, "b/1"))) == {
        "new": 1.5,
        "a/1": 5,
        "b/1": 2.5,
    }


@pytest.mark.parametrize(
    ("cases", "message"), [("[tow]", 'no case "tow".*"two"'), ("[one, two]", "no case with points")]
)
def test_retired_cases_are_checked(tmp_path, cases, message):
    with pytest.raises(AssignmentError, match=message):
        opened(tmp_path, f"{HEAD}{BLOCK}retired: {{cases: {cases}}}\n")


def test_the_id_of_a_run_never_changes():
    assert run_id(ProgramInput(("-n",), "1 2\n", {"data.txt": "x"})) == "aaebff529293"
