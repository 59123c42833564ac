"""Small classes with planted bugs and unfair cases, graded and audited in this process."""

import json

from grader.assignment.loader import load_assignment
from grader.audit.accepting import accept
from grader.audit.run import run_audit
from grader.batch.command import BatchCommand
from grader.batch.progress import Display
from grader.batch.run import BatchOptions, run_batch
from tests.support import host_sandbox

NUMBERS = """\
format: 1
name: numbers
title: Numbers
points: 20
build: {python: {}}
submission: {files: [work.py]}
reference: {solution: [work.py]}
functions:
  largest:
    inputs:
      items: {type: list, of: {type: int, min: -9000, max: 9000}, min_length: 1, max_length: 8}
  digits:
    inputs:
      n: {type: int, min: -20, max: 90}
parts:
  - name: largest
    points: 10
    cases:
      # The handout's own.
      - {name: examples, points: 10, function: largest, calls: ["largest([3, 9, 4])"]}

  # What students find hard.
  - name: digits
    points: 10
    cases:
      - {name: few digits, points: 4, function: digits, calls: ["digits(7)", "digits(42)"]}
      - {name: many digits, points: 6, function: digits, generate: {count: 30}}
"""
LARGEST = "def largest(items):\n    return max(items)\n"
FROM_ZERO = "def largest(items):\n    return max([0, *items])\n"
# No draw would find this: only the submission's own source holds the number.
NEEDLE = "def largest(items):\n    if items[0] == 7351:\n        return 0\n    return max(items)\n"
DIGITS = "def digits(n):\n    return len(str(abs(n)))\n"
WITH_SIGN = "def digits(n):\n    return len(str(n))\n"
CONSTANT = "def digits(n):\n    return 1\n"
NUMBERS_CLASS = {
    "right": LARGEST + DIGITS,
    "twin": LARGEST + DIGITS,
    "sorts": LARGEST.replace("max(items)", "sorted(items)[-1]") + DIGITS,
    "zero-1": FROM_ZERO + DIGITS,
    "zero-2": f"# <b>mine</b>\n{FROM_ZERO}{DIGITS}",
    "needle": NEEDLE + DIGITS,
    **{f"sign-{n}": f"{LARGEST}{WITH_SIGN}# {n}\n" for n in (1, 2, 3)},
    "constant": FROM_ZERO + CONSTANT,
    "unfinished": "def largest(items:\n",
}


class AuditedCourse:
    def __init__(self, folder, files, name, students):
        self.assignment, self.source, self.out = (folder / n for n in ("hw", "class", "out"))
        written = {self.assignment / path: text for path, text in files.items()}
        written |= {self.source / student / name: text for student, text in students.items()}
        for path, text in written.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        self.yaml = self.assignment / "assignment.yaml"

    def grade(self):
        """The scores, by student."""
        sandbox = host_sandbox().name
        command = BatchCommand(str(self.assignment), str(self.source), sandbox=sandbox, jobs=1)
        options = BatchOptions(sandbox=sandbox, jobs=1, command=command)
        loaded = load_assignment(self.assignment)
        result = run_batch(loaded, self.source, self.out, options, Display())
        return {grade.student.id: grade.entry.score for grade in result.grades}

    def audit(self, jobs=1):
        return run_audit(self.out, None, jobs, Display())

    def stored(self):
        return json.loads((self.out / "audit.json").read_text())

    def check_moves(self, lead, before):
        """Accepts the lead alone, and requires that scores move as it said. Then undoes it."""
        original = self.yaml.read_bytes()
        accept(self.out, [lead.id])
        try:
            after = self.grade()
        finally:
            self.yaml.write_bytes(original)
        moved = {s: (before[s], after[s]) for s in before if abs(before[s] - after[s]) > 1e-4}
        assert {move.student: (move.before, move.after) for move in lead.moves} == moved
        return after


def leads_of(audit, kind):
    return {tuple(sorted(lead.students)): lead for lead in audit.leads if lead.kind == kind}
