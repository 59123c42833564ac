"""The mutants that an author has read, and found to be further right solutions."""

from pathlib import Path

from grader.assignment.record import Record, about
from grader.assignment.yaml_text import load_record
from grader.languages.source_records import Mutant

HARMLESS_FILE = "harmless.yaml"


class HarmlessChange(Record):
    function: str | None = about("The function that is changed. Leave it out for other code.", None)
    becomes: str = about("The changed lines, as `validate --mutate` shows them after `+`.")
    was: str = about("The same lines of the solution.")
    why: str = about("Why it breaks no promise of the assignment.")

    def describes(self, mutant: Mutant, function: str | None) -> bool:
        """Line numbers and spacing play no part, so a mark outlives edits elsewhere."""
        lines = (" ".join(mutant.before), " ".join(mutant.after))
        return function == self.function and all(
            own.split() == text.split()
            for own, text in zip((self.was, self.becomes), lines, strict=True)
        )


class HarmlessChanges(Record):
    format: int = about("The version of this format: 1.", ge=1, le=1)
    changes: tuple[HarmlessChange, ...] = about("One for each mutant.", ())


def harmless_changes(assignment_folder: Path) -> tuple[HarmlessChange, ...]:
    path = assignment_folder / HARMLESS_FILE
    return load_record(path, HarmlessChanges).changes if path.exists() else ()
