"""One run of `grader similar`: read, compare, and write the page and the table of pairs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.basics.storage import write_atomically
from grader.batch.graded import GradedBatch
from grader.batch.progress import Display
from grader.errors import UsageError
from grader.gradebook.roster import Roster
from grader.gradebook.table import csv_text, guarded
from grader.intake.student import assign_ids
from grader.languages.lowerings import is_source
from grader.similarity.comparison import ClassComparison
from grader.similarity.leads import Leads, find_leads
from grader.similarity.page import PAGE_MARK, similarity_page
from grader.similarity.reading import (
    ClassSources,
    read_batch,
    read_download,
    read_path,
    read_starter,
)
from grader.similarity.source_set import SourceSet, Starter

PAGE, PAIRS = "index.html", "pairs.csv"
PAIRS_HEADER = ("a", "b", "score")
# In a smaller class, a file that most hand in may well be the copy that is looked for.
MIN_CLASS_TO_INFER_STARTER = 8


@dataclass(frozen=True)
class SimilarityResult:
    comparison: ClassComparison
    leads: Leads
    notes: tuple[str, ...]


def run_similarity(
    source: Path,
    out: Path,
    display: Display,
    starters: Sequence[Path] = (),
    archives: Sequence[Path] = (),
    roster: Roster | None = None,
) -> SimilarityResult:
    _check_out(source, out)
    if same := next((path for path in archives if path.resolve() == source.resolve()), None):
        raise UsageError(f"--archive {same} is the class itself. Give earlier work instead.")
    given = [read_starter(path) for path in starters]
    batch = GradedBatch(source) if GradedBatch.is_batch(source) else None
    if batch and roster:
        raise UsageError(
            f"{source} is a batch, which knows its own students and groups. Leave out --roster, "
            "or give it to `grader batch`."
        )
    read = read_batch(batch) if batch else read_download(source, out, roster)
    sets, notes = list(read.sets), list(read.notes)
    for path, label in zip(archives, assign_ids(p.resolve().name for p in archives), strict=True):
        archive = _read_archive(path, label, out)
        sets += archive.sets
        notes += archive.notes
    if len(sets) < 2:
        raise UsageError(
            f"{source} holds fewer than two submissions, so there is nothing to compare. Give "
            "the folder or zip of the whole class, or add --archive."
        )
    starter = Starter(_merged([*given, read.starter, _files_of_most(read.sets)]))
    with display.meter("Reading", len(sets)) as reading:
        comparison = ClassComparison(sets, starter, reading)
    with display.meter("Comparing", comparison.class_size) as comparing:
        comparison.score_pairs(comparing)
    leads = find_leads(comparison)
    page = similarity_page(read.title, comparison, leads, notes)
    write_atomically(out / PAIRS, csv_text(_rows(comparison)))
    write_atomically(out / PAGE, page)
    if batch:
        notes += _link_from_dashboard(batch, out / PAGE)
    return SimilarityResult(comparison, leads, tuple(notes))


def _check_out(source: Path, out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is a file. --out needs a folder.")
    if out.resolve() == source.resolve():
        raise UsageError(f"--out is SOURCE itself. Choose a folder such as {out / 'similar'}.")
    for name, mark in ((PAGE, PAGE_MARK), (PAIRS, ",".join(PAIRS_HEADER))):
        if (out / name).exists():
            with (out / name).open("rb") as file:
                if mark.encode() not in file.read(500):
                    raise UsageError(
                        f"{out / name} was not written by `grader similar`, and would be "
                        "overwritten. Choose another folder for --out."
                    )


def _link_from_dashboard(batch: GradedBatch, page: Path) -> list[str]:
    """The page is worth having even if the dashboard cannot be written just now."""
    try:
        batch.link_similarity(page)
    except (UsageError, OSError) as error:
        return [f"The dashboard does not link to the page yet: {error}"]
    return []


def _read_archive(path: Path, label: str, out: Path) -> ClassSources:
    """A class, or one source file."""
    prefix = f"archive/{label}"
    if path.is_file() and is_source(path.name):
        single = SourceSet((prefix,), (label,), read_path(path, "--archive"), archived=True)
        return ClassSources(label, [single])
    read = read_batch(GradedBatch(path)) if GradedBatch.is_batch(path) else read_download(path, out)
    sets = [
        SourceSet(
            ids=tuple(f"{prefix}/{id_}" for id_ in each.ids),
            names=tuple(f"{label}/{name}" for name in each.names),
            files=each.files,
            problems=each.problems,
            archived=True,
        )
        for each in read.sets
    ]
    return replace(read, sets=sets, notes=tuple(f"In {label}: {note}" for note in read.notes))


def _files_of_most(sets: Sequence[SourceSet]) -> dict[str, str]:
    """Files that most handed in unchanged. They count for nothing, and need parsing only once."""
    if len(sets) < MIN_CLASS_TO_INFER_STARTER:
        return {}
    counts = Counter(text for each in sets for text in set(each.files.values()))
    name_of = {text: name for each in sets for name, text in each.files.items()}
    return {name_of[text]: text for text, count in counts.items() if count > len(sets) / 2}


def _merged(folders: Sequence[dict[str, str]]) -> dict[str, str]:
    """Each text once, and under a name of its own."""
    name_of: dict[str, str] = {}
    for number, files in enumerate(folders):
        for name, text in files.items():
            name_of.setdefault(text, f"{number}/{name}")
    return {name: text for text, name in name_of.items()}


def _rows(comparison: ClassComparison) -> Iterator[Sequence[str]]:
    yield PAIRS_HEADER
    ids = [[guarded(id_) for id_ in each.ids] for each in comparison.sets]
    for pair in comparison.pairs:
        for a in ids[pair.a]:
            for b in ids[pair.b]:
                yield a, b, f"{pair.score:.4f}"
