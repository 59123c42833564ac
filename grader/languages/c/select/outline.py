"""A rough reading of C and C++ text: enough to tell which files belong together.

It decides no verdict. A real parser would cost more to import than all of intake takes to run.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from grader.languages.c.lexer import COMMENTS_AND_LITERALS, blanked

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*("[^"\n]+"|<[^>\n]+>)', re.MULTILINE)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)((?:\\\n|[^\n])*)", re.MULTILINE)
_SIGNATURE = re.compile(r"(?<![\w:~])((?:\w+::)*~?\w+)\s*\(([^()]*)")
_NOT_LINKED = re.compile(r"\b(?:static|inline|template|constexpr|__attribute__|alignas)\b")
_MAIN = re.compile(r"\b(?:main|_tmain|wmain)\s*\([^;{}()]*\)[^;{}()]{0,80}\{")
_CPP_SIGNS = re.compile(
    r"^[ \t]*#[ \t]*include[ \t]*<(?:\w+|[iof]+stream\.h|bits/stdc\+\+\.h)>"
    r"|\busing\s+namespace\b|\bstd::",
    re.MULTILINE,
)
_BEYOND_THE_OUTLINE = re.compile(
    r"\bnamespace\b[\w\s:]{0,80}\{|\b(?:extern|operator|__attribute__)\b|#[ \t]*if"
)
MAX_HEADING_CHARACTERS = 600


@dataclass(frozen=True)
class Include:
    name: str
    quoted: bool
    # Of the name with its quotes or brackets.
    span: tuple[int, int]


def includes_of(text: str) -> list[Include]:
    uncommented = blanked(text, ("comment", "raw_string"))
    return [
        Include(match[1][1:-1].strip(), match[1][0] == '"', match.span(1))
        for match in _INCLUDE.finditer(uncommented)
    ]


def defines_main(text: str, *, always: bool = False) -> bool:
    """With `always`, a `main` under `#if` or `#ifdef` does not count."""
    return _MAIN.search(_without_directives(_code(text), keep_conditional=not always)) is not None


def looks_like_cpp(text: str) -> bool:
    return _CPP_SIGNS.search(_code(text)) is not None


def words_of(text: str) -> set[str]:
    return set(re.findall(r"\w+", _code(text)))


def functions_of(text: str) -> set[tuple[str, str]]:
    """The name and the parameters of each function that other files could link to."""
    code = _without_directives(_code(text), keep_conditional=False)
    functions = set()
    depth = start = 0
    for mark in re.finditer(r"[{};]", code):
        if mark[0] == "{" and depth == 0:
            heading = code[start : mark.start()].strip()[-MAX_HEADING_CHARACTERS:]
            signature = _SIGNATURE.search(heading)
            if signature and not _NOT_LINKED.search(heading) and "=" not in heading.split("(")[0]:
                functions.add((signature[1], "".join(signature[2].split())))
        depth = max(0, depth + {"{": 1, "}": -1, ";": 0}[mark[0]])
        start = mark.end()
    return functions


def hides_functions(text: str) -> bool:
    """Whether it may define functions that `functions_of` does not see."""
    return _BEYOND_THE_OUTLINE.search(_code(text)) is not None


# Several questions are asked of one text in a row.
@lru_cache(maxsize=4)
def _code(text: str) -> str:
    return blanked(text, COMMENTS_AND_LITERALS)


def _without_directives(code: str, *, keep_conditional: bool) -> str:
    kept = []
    # For each open `#if`, whether its text is kept.
    branches: list[bool] = []
    dropped = position = 0
    for directive in _DIRECTIVE.finditer(code):
        if not dropped:
            kept.append(code[position : directive.start()])
        position = directive.end()
        word = directive[1]
        if word.startswith(("el", "endif")) and branches:
            dropped -= not branches.pop()
            if word == "endif":
                continue
        elif not word.startswith("if"):
            continue
        branches.append(keep_conditional and directive[2].strip() != "0")
        dropped += not branches[-1]
    return "".join(kept) + code[position:]
