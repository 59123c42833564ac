"""From the instructor's files to a proven assignment on disk."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.assignment.answer_files import find_inputs
from grader.assignment.schema import SCHEMA_FILE, schema_text
from grader.author_tools.new_folder import name_for, refuse_to_overwrite, write_all
from grader.author_tools.scaffold.draft import DraftAssignment
from grader.author_tools.scaffold.files import files_of
from grader.author_tools.scaffold.library import draft_library
from grader.author_tools.scaffold.program import draft_program
from grader.author_tools.scaffold.settling import DraftRunner
from grader.errors import UsageError
from grader.languages.protocol import Language
from grader.languages.registry import LANGUAGES, language_named, language_of_file
from grader.sandbox.protocol import Sandbox

MAX_SAMPLES = 200
MAX_SAMPLE_BYTES = 4 << 20


@dataclass(frozen=True)
class NewRequest:
    language: Language
    solutions: Sequence[Path]
    header: Path | None
    # The content of each sample input, by its path in the folder of samples.
    samples: dict[str, bytes]


def read_request(
    folder: Path, solutions: Sequence[Path], header: Path | None, samples: Path | None = None
) -> NewRequest:
    """Refuses what is plainly wrong before a sandbox is started."""
    refuse_to_overwrite(folder)
    for path in filter(None, (*solutions, header)):
        if not path.is_file():
            problem = "It is a folder" if path.is_dir() else "There is no such file"
            raise UsageError(f"Cannot read {path}. {problem}; check the path.")
    # A file of no known kind goes to the first language, which says what it takes.
    language = language_of_file(solutions[0].name) or language_named(next(iter(LANGUAGES)))
    return NewRequest(language, solutions, header, _read_samples(samples) if samples else {})


def create_assignment(folder: Path, request: NewRequest, sandbox: Sandbox) -> DraftAssignment:
    plan = request.language.plan(request.solutions, request.header, request.samples, sandbox)
    draft = DraftAssignment(name_for(folder), plan)
    runner = DraftRunner(draft, sandbox)
    if draft.plan.functions is None:
        draft_program(draft, runner, request.samples)
    elif request.samples and not plan.takes_sample_calls:
        raise UsageError(
            "--samples holds the inputs of a whole program, and this solution is a set of "
            "functions. Leave it out, and type sample calls under `calls` in the assignment."
        )
    else:
        draft_library(draft, runner)
    runner.settle()
    write_all(folder, files_of(draft) | {SCHEMA_FILE: schema_text().encode()})
    return draft


def _read_samples(folder: Path) -> dict[str, bytes]:
    if not folder.is_dir():
        raise UsageError(f"--samples takes a folder of *.in files, and {folder} is not a folder.")
    if not (listed := find_inputs(folder)):
        raise UsageError(f"{folder} holds no *.in file. Put each valid input in one, as 1.in.")
    if len(listed) > MAX_SAMPLES:
        raise UsageError(f"{folder} holds over {MAX_SAMPLES} samples. Give a smaller selection.")
    samples = {}
    for name in listed:
        try:
            if (folder / name).stat().st_size > MAX_SAMPLE_BYTES:
                raise UsageError(f"{folder / name} is over {MAX_SAMPLE_BYTES >> 20} MB. Remove it.")
            samples[name] = (folder / name).read_bytes()
        except OSError as error:
            raise UsageError(f"Cannot read {folder / name}: {error.strerror}.") from error
    return samples
