"""The schema and the table of keys agree with the loader."""

import json
import re

import pytest
import yaml
from jsonschema import Draft7Validator

from grader.assignment.schema import SCHEMA_FILE, schema_of, schema_text
from grader.assignment.spec import AssignmentSpec
from grader.assignment.yaml_text import load_record
from grader.basics.resources import RUNTIME
from grader.errors import AssignmentError
from tests.support import EXAMPLES, ROOT, run_grader

FOLDERS = [ROOT / "cases/poker", ROOT / "cases/bridge", EXAMPLES / "tally"]
SMALLEST = """
format: 1
name: a
title: A
points: 1
build: {}
reference: {}
parts: [{name: p, points: 1, cases: [{name: c, points: 1, CASE}]}]
"""


def mistakes(schema, path):
    return [
        e.message for e in Draft7Validator(schema).iter_errors(yaml.safe_load(path.read_text()))
    ]


def printed_schema(kind):
    schema = json.loads(run_grader("schema", "--for", kind).stdout)
    Draft7Validator.check_schema(schema)
    return schema


def test_the_files_of_all_three_assignments_fit():
    paths = {"assignment": [folder / "assignment.yaml" for folder in FOLDERS]}
    paths["verdict"] = list(EXAMPLES.rglob("verdict.yaml"))
    for folder in FOLDERS:
        spec = yaml.safe_load((folder / "assignment.yaml").read_text())
        for holder in (spec, *spec["parts"]):
            for noun in ("case", "mistake", "pattern"):
                for name in holder.get(f"{noun}_files", ()):
                    paths.setdefault(f"{noun}s", []).append(folder / name)
    assert "cases" in paths
    for kind, files in paths.items():
        schema = printed_schema(kind)
        assert {path: found for path in files if (found := mistakes(schema, path))} == {}


@pytest.mark.parametrize(
    ("case", "more", "is_right"),
    [
        ("calls: [7, [1, 2], AS 2D, null, {with: {x: 1}, as: 5}]", "", True),
        ("runs: [{args: [1, 2.5, true], stdin: 42}]", "", True),
        ('required: "no", tolerance: 1e-3', 'seed: "7"', True),
        ("generate: {ranges: {x: {min: -1, of: {max: 0x10}}}}", "", True),
        ("memory: yes", "types: {a: int, b: {type: list, of: a, max_length: 3}}", True),
        ("calls: [{wiht: 1}]", "", False),
        ("visibility: secret", "", False),
        ("required: maybe", "", False),
        ("memory: true", "seed: soon", False),
        ("memory: true", "limits: {timout: 1}", False),
        ("memory: true", "types: {b: {type: list, of: {type: int, mni: 0}}}", False),
    ],
)
def test_the_schema_and_the_loader_agree(tmp_path, case, more, is_right):
    path = tmp_path / "assignment.yaml"
    path.write_text(SMALLEST.replace("CASE", case) + more)
    assert (mistakes(schema_of(AssignmentSpec), path) == []) == is_right
    if is_right:
        load_record(path, AssignmentSpec)
    else:
        with pytest.raises(AssignmentError):
            load_record(path, AssignmentSpec)


def test_a_misspelt_range_is_named(tmp_path):
    path = tmp_path / "assignment.yaml"
    path.write_text(SMALLEST.replace("CASE", "generate: {ranges: {x: {of: {mxa: 1}}}}"))
    [error] = Draft7Validator(schema_of(AssignmentSpec)).iter_errors(
        yaml.safe_load(path.read_text())
    )
    assert any("'mxa' was unexpected" in branch.message for branch in error.context)


def test_the_table_of_keys_is_current():
    table = run_grader("schema", "--table").stdout
    assert "| `parts[].cases[].calls[].with` |" in table
    assert (ROOT / "docs/keys.md").read_text().endswith(table), "Run: make docs"


def test_the_examples_schema_is_current():
    kept = json.loads((EXAMPLES / "tally" / SCHEMA_FILE).read_text())
    assert kept == json.loads(schema_text()), "Run: make docs"


def test_the_page_lists_the_whole_driver_api():
    def calls(text):
        return set(re.findall(r"\b(grader_(?!internal_)[a-z_]+)\(", text))

    assert calls((ROOT / "docs/drivers.md").read_text()) == calls(
        (RUNTIME / "grader.h").read_text()
    )
