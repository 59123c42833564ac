"""Runs the command and reads its files, with no import of the package's internals."""

import csv
import json
import shlex
from pathlib import Path

from tests.support import host_sandbox, run_grader

BATCH = (
    "batch sums class --out batch --roster roster.csv --jobs 1"
    " --due '2030-03-01 23:59' --timezone America/Chicago"
)


def run(command, status=0, env=None):
    done = run_grader(*shlex.split(command), env=env)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def run_sandboxed(command, status=0, env=None):
    return run(f"{command} --sandbox {host_sandbox().name}", status, env)


def read_json(path):
    return json.loads(Path(path).read_bytes())


def read_rows(path, key="student"):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file)}


def shape(value, path=""):
    """Every path into a JSON value, with the JSON type that is found there."""
    found = {(path, "float" if type(value) is int else type(value).__name__)}
    if isinstance(value, dict):
        return found.union(*(shape(item, f"{path}.{key}") for key, item in value.items()))
    if isinstance(value, list):
        return found.union(*(shape(item, f"{path}[]") for item in value))
    return found
