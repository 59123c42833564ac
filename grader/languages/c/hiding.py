"""Cutting hidden tests out of a course's C or C++ sources, for a student kit."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from grader.assignment.suffixes import HEADER_SUFFIXES, UNIT_SUFFIXES
from grader.errors import AssignmentError
from grader.languages.c.lexer import COMMENTS_AND_LITERALS, blanked
from grader.languages.c.project.build_files import is_build_file
from grader.languages.c.suites.frameworks import FRAMEWORKS, Framework
from grader.languages.c.suites.helpers import Span, unused_data, unused_definitions, words_of
from grader.languages.suites import ListedTest

_SOURCES = (*UNIT_SUFFIXES, *HEADER_SUFFIXES)
# A helper that only hidden tests used must not become a warning, which could cost points.
_QUIET = "".join(
    f'#pragma GCC diagnostic ignored "-Wunused-{what}"\n'
    for what in ("function", "variable", "but-set-variable", "const-variable")
)
_EMPTY_PROGRAM = b"int main(void) { return 1; }\n"
_CLOSING = {"(": ")", "{": "}"}


def without_tests(
    files: Mapping[str, bytes], framework: str, hidden: Sequence[ListedTest]
) -> dict[str, bytes]:
    """Each test goes with its registration, the comment above it, and what it alone used."""
    if framework == "plain":
        emptied = dict.fromkeys((test.file for test in hidden), _EMPTY_PROGRAM)
        removed = "".join(_decoded(files.get(path, b"")) for path in emptied)
        return _without_data({**files, **emptied}, removed)
    texts, removed, uncut = {}, "", {test.id for test in hidden}
    for path, content in files.items():
        if framework not in FRAMEWORKS or not path.endswith(_SOURCES):
            continue
        text = _decoded(content)
        code = blanked(text, COMMENTS_AND_LITERALS)
        spans: list[Span] = []
        for test in hidden:
            definitions = list(_definitions(FRAMEWORKS[framework], test, path, code))
            spans += [(_with_comment(text, start), end) for start, end in definitions]
            spans += _registrations(FRAMEWORKS[framework], test, code)
            uncut -= {test.id} if definitions else set()
        if spans:
            texts[path] = _without(text, spans)
            removed += "\n".join(text[start:end] for start, end in spans)
    if uncut:
        raise AssignmentError(
            f'The hidden test "{min(uncut)}" cannot be cut out of the course\'s files, so a kit '
            "would give it away. Make it visible, or write it with the framework's own macro."
        )
    others = (data for p, data in files.items() if p not in texts and p.endswith(_SOURCES))
    removed += _cut_helpers(texts, removed, sum(map(words_of, map(_decoded, others)), Counter()))
    cut = {path: (_QUIET + text).encode(errors="surrogateescape") for path, text in texts.items()}
    return _without_data({**files, **cut}, removed)


def _cut_helpers(texts: dict[str, str], removed: str, elsewhere: Counter[str]) -> str:
    """Returns what it has cut. A helper's own helpers go in the next round."""
    gone = ""
    while True:
        before = len(gone)
        uses = sum(map(words_of, texts.values()), elsewhere)
        hidden_words = set(words_of(removed + gone))
        for path, text in texts.items():
            found = unused_definitions(text, hidden_words, uses)
            spans = [(_with_comment(text, start), end) for start, end in found]
            gone += "".join(f"\n{text[start:end]}" for start, end in spans)
            texts[path] = _without(text, spans)
        if len(gone) == before:
            return gone


def _without_data(files: Mapping[str, bytes], removed: str) -> dict[str, bytes]:
    unused = unused_data(files, removed)
    return {
        path: content
        for path, content in files.items()
        if path not in unused or path.endswith(_SOURCES) or is_build_file(path)
    }


def _decoded(content: bytes) -> str:
    return content.decode(errors="surrogateescape")


def _definitions(framework: Framework, test: ListedTest, path: str, code: str) -> Iterator[Span]:
    words = _words(test)
    for call in re.finditer(rf"^[ \t]*(?:{framework.defines})\s*\(", code, re.MULTILINE):
        head_end = _after_brackets(code, call.end() - 1)
        if path != test.file and test.file:
            break
        lines = range(code.count("\n", 0, call.start()) + 1, code.count("\n", 0, head_end) + 2)
        # The parameters of a test are defined apart from it, under the same two names.
        is_namesake = re.findall(r"\w+", code[call.end() : head_end]) == words and len(words) > 1
        body = re.compile(r"\s*=?\s*\{").match(code, head_end)
        if body and (test.line in lines or is_namesake):
            end = _after_brackets(code, body.end() - 1)
            rest = re.compile(r"\s*(?:END_TEST\b|;)").match(code, end)
            yield call.start(), rest.end() if rest else end
    if framework.tests_are_functions and len(words) == 1:
        heading = rf"^[ \t]*(?:static\s+|extern\s+)?void\s+{words[0]}\s*\([^(){{}};]*\)\s*([{{;])"
        for match in re.finditer(heading, code, re.MULTILINE):
            yield match.start(), _after_brackets(code, match.end() - 1)


def _registrations(framework: Framework, test: ListedTest, code: str) -> Iterator[Span]:
    words = set(_words(test))
    for call in re.finditer(rf"(?<!define )\b(?:{framework.registers})\s*\(", code):
        end = _after_brackets(code, call.end() - 1)
        if words <= set(re.findall(r"\w+", code[call.end() : end])):
            rest = re.compile(r"\s*[;,]").match(code, end)
            yield call.start(), rest.end() if rest else end


def _words(test: ListedTest) -> list[str]:
    """The identifiers in a test's name, without its program, its number or `TEST`."""
    name = re.sub(r" \(\d+\)$", "", test.id.rpartition(": ")[2])
    return re.findall(r"\w+", name.removeprefix("TEST("))


def _after_brackets(code: str, start: int) -> int:
    """Just after the bracket that closes the one at `start`, or after any other character."""
    opening, depth = code[start], 0
    if opening not in _CLOSING:
        return start + 1
    for mark in re.compile(f"[{opening}{_CLOSING[opening]}]").finditer(code, start):
        depth += 1 if mark[0] == opening else -1
        if depth == 0:
            return mark.end()
    return len(code)


def _with_comment(text: str, start: int) -> int:
    """Where the lines begin that hold nothing but comments, directly above `start`."""
    before = blanked(text[:start]).rstrip()
    line_end = text.find("\n", len(before), start)
    return start if line_end < 0 else line_end + 1 if before else 0


def _without(text: str, spans: Sequence[Span]) -> str:
    kept, position = [], 0
    for start, end in sorted(spans):
        kept.append(text[position:start])
        position = max(position, end)
    return "".join(kept) + text[position:]
