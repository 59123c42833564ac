"""Following a page of docs/: its `sh` blocks are run, and its `diff` blocks are applied."""

import re
import shlex
import shutil
import subprocess

from tests.support import EXAMPLES, ROOT, run_grader


def blocks(page, *languages):
    text = (ROOT / "docs" / page).read_text()
    found = re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    return [(language, text) for language, text in found if language in languages]


def follow(page, folder, example, assignment):
    """Returns all that the commands print. `assignment` is the folder that the page edits."""
    shutil.copytree(EXAMPLES / example, folder / "examples" / example)
    printed = ""
    for language, text in blocks(page, "sh", "diff"):
        if language == "diff":
            _apply(text, folder / assignment / "assignment.yaml")
        else:
            printed += "".join(_run(line, folder) for line in text.splitlines())
    return printed


def _run(line, folder):
    program, *arguments = shlex.split(line, comments=True)
    if program == "grader":
        done = run_grader(*arguments, cwd=folder)
    else:
        done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True)
    status = int(line.endswith("# exits with 1"))
    assert done.returncode == status, f"{line}\n{done.stdout}{done.stderr}"
    return done.stdout


def _apply(diff, path):
    lines = diff.splitlines(keepends=True)
    before = "\n" + "".join(line[1:] for line in lines if line[0] != "+")
    after = "\n" + "".join(line[1:] for line in lines if line[0] != "-")
    text = path.read_text()
    assert text.count(before) == 1, f"The page edits lines that are not there:\n{diff}"
    path.write_text(text.replace(before, after))
