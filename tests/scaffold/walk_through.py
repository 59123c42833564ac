"""Following docs/from-a-solution.md: its `sh` blocks are run, and its `diff` blocks are applied."""

import re
import shlex
import shutil
import subprocess

from tests.support import EXAMPLES, ROOT, run_grader

PAGE = (ROOT / "docs/from-a-solution.md").read_text()


def blocks(*languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
    return [(language, text) for language, text in found if language in languages]


def follow(folder):
    """Returns all that the commands print."""
    shutil.copytree(EXAMPLES / "tally", folder / "examples/tally")
    printed = ""
    for language, text in blocks("sh", "diff"):
        if language == "diff":
            _apply(text, folder / "tally/assignment.yaml")
        else:
            printed += "".join(_run(line, folder) for line in text.splitlines())
    return printed


def _run(line, folder):
    program, *arguments = shlex.split(line)
    if program == "grader":
        done = run_grader(*arguments, cwd=folder)
    else:
        done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
    return done.stdout


def _apply(diff, path):
    lines = diff.splitlines(keepends=True)
    before = "\n" + "".join(line[1:] for line in lines if line[0] != "+")
    after = "\n" + "".join(line[1:] for line in lines if line[0] != "-")
    text = path.read_text()
    assert text.count(before) == 1, f"The page edits lines that are not there:\n{diff}"
    path.write_text(text.replace(before, after))
