"""The ways of compiling a submission that an assignment allows, in the order of trying them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from grader.assignment.spec import Habit, Language
from grader.languages.c.build.prebuilt import Prebuilt
from grader.languages.c.build.rewriting import apply_habits, letter_case_habits, renaming_flags
from grader.languages.c.build.toolchain import language_of


@dataclass(frozen=True)
class BuildAttempt:
    files: Mapping[str, bytes]
    notes: tuple[str, ...]
    flags: tuple[str, ...]
    fallback: tuple[Language, str] | None = None

    def flags_for(self, unit: str) -> tuple[str, ...]:
        if self.fallback and self.fallback[0] == language_of(unit):
            return (*self.flags, self.fallback[1])
        return self.flags


def attempts(
    prebuilt: Prebuilt, sources: Mapping[str, str], units: Sequence[str]
) -> list[BuildAttempt]:
    def with_habits(habits: Sequence[Habit]) -> BuildAttempt:
        rewritten, notes = apply_habits(habits, sources)
        files = {name: text.encode(errors="replace") for name, text in rewritten.items()}
        return BuildAttempt(files, tuple(notes), tuple(renaming_flags(sources.values())))

    spec = prebuilt.assignment.spec
    habits = list(spec.build.habits)
    if spec.policies.file_names_ignore_case:
        habits += letter_case_habits(sources, prebuilt.commands.header_names)
    texts = [with_habits([habit for habit in habits if not habit.only_if_needed])]
    if any(habit.only_if_needed for habit in habits):
        rewritten = with_habits(habits)
        texts += [rewritten] if rewritten.files != texts[0].files else []
    fallbacks = [
        (language, flag)
        for language in sorted(set(map(language_of, units)))
        for flag in prebuilt.tools.compiler(language).fallback_flags
    ]
    return texts + [
        replace(text, fallback=fallback, notes=(*text.notes, f"It was built with {fallback[1]}."))
        for fallback in fallbacks
        for text in texts
    ]
