"""What only hidden tests used, and would give them away: helpers, tables and data files."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping

from grader.languages.c.lexer import COMMENTS_AND_LITERALS, blanked

Span = tuple[int, int]
_WORD = re.compile(r"[A-Za-z_]\w*")
_DIRECTIVE = re.compile(r"^[ \t]*#(?:.*\\\r?\n)*.*", re.MULTILINE)
_DEFINE = re.compile(r"\s*#\s*define\s+(\w+)(?=\(|[ \t]+\S)")
_SCOPE = re.compile(r"\s*(?:(?:inline\s+)?namespace\b[\w\s:]*|extern\s*)")
_TYPE = re.compile(r"(?:class|struct)\s+(\w+)[^(){};=]*\{.*\}\s*;", re.DOTALL)
_TEMPLATE = re.compile(r"template\s*<[^{};]*?>\s*")
_FUNCTION = re.compile(r"[\w\s:<>,*&]*[\s*&](\w+)\s*\([^{};]*\)[\w\s:<>,*&-]*[{;]")
_VARIABLE = re.compile(r"[\w\s:<>,*&]*[\s*&](\w+)\s*(?:\[[^\]]*\]\s*)*[={;]")
_UNNAMED_TABLE = re.compile(r"[\w\s]*struct[\w\s]*\{[^{}]*\}\s*(\w+)\s*(?:\[[^\]]*\]\s*)*=")
# GoogleTest keeps the values of a parameterised test apart from it.
_VALUES = re.compile(r"INSTANTIATE_TEST_(?:SUITE|CASE)_P\s*\(\s*\w*\s*,\s*(\w+)")
# The framework or the student's code calls these, whether or not a test names them.
_CALLED_UNSEEN = re.compile(r"main|setUp|tearDown|__wrap_\w+|(?:m|c|re)alloc|free|rand|time|exit")


def unused_definitions(text: str, hidden_words: set[str], uses: Counter[str]) -> Iterator[Span]:
    """Those that hidden code named, and that nothing else does. `uses` counts all that remains."""
    code = blanked(text, COMMENTS_AND_LITERALS)
    named: dict[str, list[Span]] = {}
    for start, end in _top_level(code):
        piece = code[start:end].strip()
        if values := _VALUES.match(piece):
            if values[1] in hidden_words and not re.search(rf"TEST_P\s*\(\s*{values[1]}\b", code):
                yield start, end
        elif (name := _name_of(piece)) in hidden_words and not _CALLED_UNSEEN.fullmatch(name):
            named.setdefault(name, []).append((start, end))
    for name, spans in named.items():
        if uses[name] == sum(words_of(text[start:end])[name] for start, end in spans):
            yield from spans


def words_of(text: str) -> Counter[str]:
    return Counter(_WORD.findall(blanked(text, COMMENTS_AND_LITERALS)))


def unused_data(files: Mapping[str, bytes], hidden_text: str) -> set[str]:
    """The files that a string of the hidden tests names, and that no other file does."""
    strings = re.findall(r'"([^"\n]+)"', hidden_text)
    names = {posixpath.basename(word) for string in strings for word in string.split()}

    def is_named_elsewhere(path: str) -> bool:
        name = posixpath.basename(path).encode(errors="surrogateescape")
        return any(name in content for other, content in files.items() if other != path)

    return {p for p in files if posixpath.basename(p) in names and not is_named_elsewhere(p)}


def _name_of(piece: str) -> str:
    if template := _TEMPLATE.match(piece):
        piece = piece[template.end() :]
    found = _DEFINE.match(piece) or _UNNAMED_TABLE.match(piece) or _TYPE.fullmatch(piece)
    found = found or _FUNCTION.match(piece) or _VARIABLE.match(piece)
    return found[1] if found and not piece.startswith("using namespace") else ""


def _top_level(code: str) -> Iterator[Span]:
    """Each directive and each definition, also inside a namespace."""
    yield from (match.span() for match in _DIRECTIVE.finditer(code))
    plain = _DIRECTIVE.sub(lambda match: " " * len(match[0]), code)
    start = depth = 0
    for mark in re.finditer(r"[{}();]", plain):
        at, sign = mark.start(), mark[0]
        if depth == 0 and (sign == "}" or (sign == "{" and _SCOPE.fullmatch(plain, start, at))):
            start = mark.end()
            continue
        depth = max(depth + (sign in "{(") - (sign in "})"), 0)
        if depth or sign not in ";}":
            continue
        # A function ends at its brace, and a type or a table at the semicolon after it.
        if sign == ";" or re.match(r"[^={]*\)[^={]*\{", plain[start:at]):
            piece = plain[start : mark.end()]
            first = mark.end() - len(piece.lstrip())
            # Cutting half of an `#if` away would break the file.
            if code[first : mark.end()].count("#if") == code[first : mark.end()].count("#endif"):
                yield first, mark.end()
            start = mark.end()
