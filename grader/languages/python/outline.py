"""What a Python file defines and imports. It need not parse, nor suit grader's own interpreter."""

import re

from grader.languages.python.lexer import code_of
from grader.languages.source_records import Definition

_HEADING = re.compile(r"^([ \t]*)(?:async[ \t]+)?(def|class)[ \t]+(\w+)", re.MULTILINE)
_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*(\([^()]*\)|(?:\\\n|[^\n;])*)",
    re.MULTILINE,
)
_MAIN_GUARD = re.compile(r"^if\b.*\b__name__\b", re.MULTILINE)
# At the margin, all but definitions, imports and the assignments that read nothing.
_ACTION = re.compile(
    r"^(?:(?:for|while|with|try|if|match)\b|(?!def\b|class\b|from\b|import\b)[\w.]+[ \t]*\("
    r"|\w.*\b(?:input|stdin|argv)\b(?<!\bimport argv)(?<!\bimport stdin))",
    re.MULTILINE,
)


def module_name(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def imported_modules(text: str) -> list[str]:
    """Dotted names, with the dots of a relative import. `from a import b` gives `a` and `a.b`."""
    found: list[str] = []
    for package, listed in _IMPORT.findall(code_of(text)):
        names = re.findall(r"(?:^|[,(])[\s\\]*([\w.]+)", listed)
        prefix = package if package.endswith(".") or not package else f"{package}."
        found += filter(None, [package, *(prefix + name for name in names)])
    return list(dict.fromkeys(found))


def top_level_names(text: str) -> set[str]:
    """The functions and classes that are defined at the margin."""
    return {name for indent, _, name in _HEADING.findall(code_of(text)) if not indent}


def is_entry_point(text: str) -> bool:
    """Whether running the file does more than define things."""
    code = code_of(text)
    actions = (each for each in _ACTION.finditer(code) if not each[0].startswith("def "))
    return bool(_MAIN_GUARD.search(code) or any(actions))


def definitions(text: str) -> list[Definition]:
    """Functions and methods, the latter as `Class.method`. An inner function is part of its own."""
    return [each for kind, each in blocks(text) if kind == "def"]


def blocks(text: str) -> list[tuple[str, Definition]]:
    """Each `def` and `class` outside a function."""
    lines, code = text.split("\n"), code_of(text).split("\n")
    found: list[tuple[str, Definition]] = []
    around: list[tuple[str, Definition]] = []
    indents = _indents(code, lines)
    for number, line in enumerate(code, 1):
        if not (heading := _HEADING.match(line)):
            continue
        around = [each for each in around if each[1].last_line >= number]
        if around and around[-1][0] == "def":
            continue
        last = _last_line(indents, number, len(heading[1].expandtabs()))
        name = f"{around[-1][1].name}.{heading[3]}" if around else heading[3]
        block = heading[2], Definition(name, number, last, "\n".join(lines[number - 1 : last]))
        around.append(block)
        found.append(block)
    return found


def _indents(code: list[str], lines: list[str]) -> list[float | None]:
    """For each line: None if it is empty, and infinity if it goes on with an earlier one."""
    indents: list[float | None] = []
    depth = 0
    for line, original in zip(code, lines, strict=True):
        if not line.strip():
            indents.append(float("inf") if original.strip()[:1] not in ("", "#") else None)
            continue
        # A bracket that is never closed must not swallow the definitions after it.
        depth = 0 if _HEADING.match(line) else depth
        wide = line.expandtabs()
        indents.append(float("inf") if depth > 0 else len(wide) - len(wide.lstrip()))
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
    return indents


def _last_line(indents: list[float | None], first: int, indent: int) -> int:
    last = first
    for number in range(first, len(indents)):
        if (own := indents[number]) is not None:
            if own <= indent:
                break
            last = number + 1
    return last
