"""Made-up classes, and running the comparison on them."""

import csv

from benchmarks.made_up_programs import program
from grader.batch.progress import Display
from grader.similarity.run import run_similarity
from tests.intake.layouts import write_files


def work(seed, **options):
    return program(seed, **{"lines": 60} | options)


def independent(size, **options):
    return {f"s{seed:02}": work(seed, **options) for seed in range(size)}


def write_class(folder, students, name="main.c"):
    """Each student has the text of one file, or a mapping of several."""
    files = {}
    for student, own in students.items():
        for path, text in ({name: own} if isinstance(own, str) else own).items():
            files[f"{student}/{path}"] = text.encode() if isinstance(text, str) else text
    return write_files(folder, files)


class Compared:
    def __init__(self, source, out, **options):
        self.result = run_similarity(source, out, Display(), **options)
        self.page_path = out / "index.html"
        self.page = self.page_path.read_text(encoding="utf-8")
        with (out / "pairs.csv").open(newline="", encoding="utf-8") as file:
            self.rows = list(csv.DictReader(file))
        self.scores = {frozenset((r["a"], r["b"])): float(r["score"]) for r in self.rows}
        sets = self.result.comparison.sets
        self.leads = {(sets[p.a].ids[0], sets[p.b].ids[0]) for p in self.result.leads.pairs}

    def score(self, a, b):
        return self.scores[frozenset((a, b))]


def compare(folder, students, name="main.c", **options):
    return Compared(write_class(folder / "class", students, name), folder / "out", **options)
