"""Evidence on style, for a marker to weigh. It reads tokens, so it suits any of our languages."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from grader.assignment.rubric_spec import Evidence, RubricSpec
from grader.languages.source_records import Definition, Token
from grader.marking.shapes import SourceFile

# A function of so few lines says what it does by itself.
MAX_PLAIN_LINES = 5
TAB_WIDTHS = (4, 8, 2)


@dataclass(frozen=True)
class StyleNote:
    kind: Evidence
    file: str
    line: int
    text: str


def style_notes(
    files: Sequence[SourceFile], starter: Sequence[SourceFile], rubric: RubricSpec
) -> list[StyleNote]:
    """Nothing is said of a line that the starter gave, or a function that it describes."""
    given = {line for file in starter for line in file.lines}
    described = {name for file in (*files, *starter) for name in _described_names(file)}
    return [
        note
        for file in files
        for note in (
            *_function_notes(file, described, rubric.max_function_lines),
            *_long_lines(file, given, rubric.max_line_length),
            *_indentation_notes(file),
        )
    ]


def _function_notes(file: SourceFile, described: Collection[str], most: int) -> Iterator[StyleNote]:
    commented = _comment_lines(file)
    for function in file.definitions:
        name, first, last = function.name, function.first_line, function.last_line
        length = len({token.line for token in file.code_between(first, last)})
        if length > most:
            text = f"`{name}` has {length} lines of code, more than {most}."
            yield StyleNote("long_function", file.name, first, text)
        explained = name in described or _has_docstring(function)
        if (
            length > MAX_PLAIN_LINES
            and not explained
            and commented.isdisjoint(range(first - 2, last + 1))
        ):
            yield StyleNote("uncommented_function", file.name, first, f"`{name}` has no comment.")


def _has_docstring(function: Definition) -> bool:
    return function.body.lstrip().lstrip("rRuU").startswith(('"', "'"))


def _comment_lines(file: SourceFile) -> set[int]:
    """The line on which each comment ends."""
    return {t.line + t.text.count("\n") for t in file.tokens if t.kind == "comment"}


def _described_names(file: SourceFile) -> set[str]:
    """Functions that are declared, apart from their bodies, at or just below a comment."""
    commented = _comment_lines(file)
    inside = {n for d in file.definitions for n in range(d.first_line, d.last_line + 1)}
    return {
        name.text
        for name, following in pairwise(file.code)
        if following.text == "("
        and name.line not in inside
        and {name.line - 1, name.line} & commented
    }


def _long_lines(file: SourceFile, given: Collection[str], most: int) -> Iterator[StyleNote]:
    for number, line in enumerate(file.lines, 1):
        if (length := len(line.rstrip().expandtabs(4))) > most and line not in given:
            text = f"This line has {length} characters, more than {most}."
            yield StyleNote("long_line", file.name, number, text)


def _indentation_notes(file: SourceFile) -> list[StyleNote]:
    """The file is read at the width of a tab that suits it best."""
    widths = TAB_WIDTHS if "\t" in file.source.text else TAB_WIDTHS[:1]
    uneven = min((_uneven_lines(file, width) for width in widths), key=len)
    text = "This line is not indented like those around it."
    return [StyleNote("uneven_indentation", file.name, line, text) for line in uneven]


@dataclass
class _Indents:
    # For each pair of braces, the line and the indent of each statement directly inside.
    blocks: list[list[tuple[int, int]]] = field(default_factory=list)
    # The first line of each block, and how much deeper it lies than what opens the block.
    steps: list[tuple[int, int]] = field(default_factory=list)


def _uneven_lines(file: SourceFile, tab_width: int) -> list[int]:
    indents = _Indents()
    for function in file.functions:
        _measure(function.tokens, file.lines, tab_width, indents)
    usual_step = Counter(step for _, step in indents.steps if step > 0).most_common(1)
    uneven = {line for line, step in indents.steps if not usual_step or step != usual_step[0][0]}
    for block in filter(None, indents.blocks):
        usual = Counter(indent for _, indent in block).most_common(1)[0][0]
        uneven.update(line for line, indent in block if indent != usual)
    return sorted(uneven)


def _measure(tokens: Sequence[Token], lines: Sequence[str], tab: int, indents: _Indents) -> None:
    """A block opens after `{` or, as in Python, after a `:` that ends its line."""
    # None for one with a label, such as a case's, whose statements rightly lie at several depths.
    open_blocks: list[list[tuple[int, int]] | None] = []
    brackets, previous, opening, after_statement = 0, "", 0, True
    for line, group in groupby(tokens, lambda token: token.line):
        texts = [token.text for token in group]
        # A directive, or the rest of a line that ends in a backslash.
        if texts[0].startswith("#") or (line > 1 and lines[line - 2].endswith("\\")):
            continue
        spaced = lines[line - 1].expandtabs(tab)
        indent = len(spaced) - len(spaced.lstrip())
        if not brackets and texts[0] != ":":
            starts = previous in (";", "{", "}")
            if open_blocks and _is_labelled(texts):
                open_blocks[-1] = None
            elif texts[0] not in ("}", "{"):
                if previous in ("{", ":"):
                    indents.steps.append((line, indent - opening))
                block = open_blocks[-1] if open_blocks and starts else None
                # After a body without braces, a deeper line may still be part of its statement.
                if block is not None and (after_statement or not block or indent <= block[0][1]):
                    block.append((line, indent))
            if starts or previous == ":" or not open_blocks or "{" in (texts[0], texts[-1]):
                opening = indent
            after_statement = starts
        for text in texts:
            brackets = max(0, brackets + (text in ("(", "[")) - (text in (")", "]")))
            if text == "{":
                open_blocks.append([])
            elif text == "}" and open_blocks:
                indents.blocks.append(open_blocks.pop() or [])
        previous = texts[-1]


def _is_labelled(texts: Sequence[str]) -> bool:
    """The colons of `::` come in pairs, and that of a range lies in brackets."""
    return texts.count(":") % 2 == 1 and "?" not in texts and texts[1:2] != ["("]
