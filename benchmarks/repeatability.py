"""Grades the examples again and again, in each sandbox and under load, and compares verdicts."""

import argparse
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

from grader.assignment.loader import built_in_names, load_assignment
from grader.author_tools.validation.examples import example_folders
from grader.basics.cores import usable_cores
from grader.engine.grader import Grader
from grader.errors import GraderError
from grader.intake.single import read_submission
from grader.records.outcome import Verdict
from grader.sandbox.choose import choose_sandbox

SANDBOXES = ("docker", "bubblewrap", "process")
JOBS_FOR_EACH_CORE = 4


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.repeatability", description=__doc__)
    parser.add_argument("only", nargs="*", metavar="TEXT", help="examples whose name holds one")
    parser.add_argument("--repeats", type=int, default=21, help="over all sandboxes (%(default)s)")
    options = parser.parse_args()
    results: dict[str, set[frozenset[str]]] = {}
    for name in built_in_names():
        results |= _passed_cases(name, options.only or [""], options.repeats)
    varying = sorted(example for example, seen in results.items() if len(seen) > 1)
    print(f"{len(results)} examples, {options.repeats} times each: {len(varying)} varied")
    for example in varying:
        always = frozenset.intersection(*results[example])
        print(f"  {example}: {', '.join(sorted(frozenset.union(*results[example]) - always))}")
    return 1 if varying or not results else 0


def _passed_cases(name: str, texts: list[str], repeats: int) -> dict[str, set[frozenset[str]]]:
    """For each example, the different sets of cases that it was seen to pass."""
    assignment = load_assignment(name)
    folders = [f for f in example_folders(assignment) if any(text in f.name for text in texts)]
    seen: dict[str, set[frozenset[str]]] = defaultdict(set)
    for position, choice in enumerate(SANDBOXES):
        turns = folders * len(range(position, repeats, len(SANDBOXES)))
        pool = ThreadPoolExecutor(JOBS_FOR_EACH_CORE * usable_cores())
        with pool, closing(choose_sandbox(choice, allow_unprotected=False)) as sandbox:
            examine = partial(Grader(assignment, sandbox).examine, overlap=False, feedback=False)
            outcomes = pool.map(examine, (read_submission(assignment, f) for f in turns))
            for folder, outcome in zip(turns, outcomes, strict=True):
                passed = (case.name for case in outcome.cases if case.verdict is Verdict.PASSED)
                seen[f"{name}/{folder.name}"].add(frozenset(passed))
    return seen


if __name__ == "__main__":
    try:
        sys.exit(main())
    except GraderError as error:
        sys.exit(str(error))
