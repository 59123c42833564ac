"""Reading from a course's sources which framework its tests use, and what switches them on."""

import re
from collections.abc import Iterable, Mapping

from grader.languages.c.lexer import blanked
from grader.languages.c.project.plan import Executable, Unit
from grader.languages.c.project.source_tree import SourceTree, included_names
from grader.languages.c.select.outline import defines_main
from grader.languages.c.suites.frameworks import FRAMEWORKS, Framework
from grader.languages.file_names import is_test

_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(if|ifdef|ifndef|elif|else|endif)\b(.*)", re.MULTILINE)
_ONE_MACRO = re.compile(r"\s*(?:defined\s*)?\(?\s*([A-Za-z]\w*)\s*\)?\s*")
_WRITES_TAP = re.compile(r'#\s*include\s*["<](?:.*/)?tap\.h|"(?:not )?ok %[dzu]|"1\.\.')
# Not tests of what the student wrote, and slow.
_NO_TESTS = re.compile(r"BENCH|PERF|DEBUG|WIN|APPLE", re.IGNORECASE)


def code_of(content: bytes) -> str:
    return blanked(content.decode(errors="replace"))


def framework_of(unit: Unit, tree: SourceTree) -> str | None:
    """The framework for which this unit holds tests. Each has its own header and macros."""
    read = tree.read_by(unit)
    if unit.source not in read:
        return None
    names = {name for content in read.values() for name in included_names(content)}
    code = code_of(read[unit.source])
    for name, framework in FRAMEWORKS.items():
        if any(map(framework.is_header, names)) and _test_macro(framework).search(code):
            return name
    if not is_test(unit.source) or not defines_main(code):
        return None
    if any(f.is_header(name) for f in FRAMEWORKS.values() for name in names if name not in read):
        return None
    return "tap" if _WRITES_TAP.search(code) else "plain"


def frameworks_in(link: Executable, tree: SourceTree) -> dict[str, str]:
    """By source. Empty for a program that holds nothing of the student's."""
    if all(map(tree.is_shared, link.units)):
        return {}
    units = (unit for unit in link.units if unit.source not in tree.submitted)
    found = {unit.source: name for unit in units if (name := framework_of(unit, tree))}
    real = {source: name for source, name in found.items() if name in FRAMEWORKS}
    return real or found


def switches_in(
    sources: Mapping[str, bytes], tests: Iterable[str], framework: Framework
) -> list[str]:
    """The macros without which some tests are left out, and which no source defines."""
    found: dict[str, None] = {}
    for path in tests:
        code = code_of(sources[path])
        opened: list[tuple[str | None, int]] = []
        for directive in _DIRECTIVE.finditer(code):
            if not directive[1].startswith("if") and opened:
                macro, start = opened.pop()
                if macro and _test_macro(framework).search(code, start, directive.start()):
                    found[macro] = None
            if directive[1] != "endif":
                named = directive[1] in ("if", "ifdef") and _ONE_MACRO.fullmatch(directive[2])
                opened.append((named[1] if named else None, directive.end()))

    def is_defined(macro: str) -> bool:
        definition = re.compile(rb"^[ \t]*#[ \t]*define[ \t]+%s\b" % macro.encode(), re.MULTILINE)
        return any(map(definition.search, sources.values()))

    return [macro for macro in found if not is_defined(macro) and not _NO_TESTS.search(macro)]


def _test_macro(framework: Framework) -> re.Pattern[str]:
    return re.compile(rf"(?<!define )\b(?:{framework.defines}|{framework.registers})\s*\(")
