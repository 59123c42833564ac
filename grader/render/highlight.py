"""Source code as coloured HTML, line by line."""

from collections.abc import Iterator
from functools import cache, lru_cache
from html import escape
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import Any

from grader.basics.storage import digest
from grader.records.outcome import TextFile

# Pygments takes about 2 ms for each 1,000 characters, so the rest of a huge file stays plain.
MAX_COLOURED_CHARACTERS = 60_000
MAX_LINE_CHARACTERS = 400
# By suffix: Pygments' module, its lexer, and the state to start in. They are named here because
# its own search by file name scans every installed package. Starting C as if inside a function
# skips the search for definitions, which is slow and colours nothing that we use.
_LEXERS = {".c": ("c_cpp", "CLexer", "function"), ".py": ("python", "PythonLexer", "root")}
_OTHER_LEXER = ("c_cpp", "CppLexer", "function")
# A token's class is that of the first entry to which it belongs.
_CLASSES = (
    ("Token.Comment.Preproc", "pre"),
    ("Token.Comment", "com"),
    ("Token.Literal.String.Doc", "com"),
    ("Token.Keyword.Type", "type"),
    ("Token.Keyword", "key"),
    ("Token.Literal.String", "str"),
    ("Token.Literal.Number", "num"),
    ("Token.Name.Builtin", "num"),
)


@lru_cache(maxsize=16)
def highlight(source: TextFile) -> tuple[str, ...]:
    """The HTML of each line. It depends on the source alone, so it may be stored."""
    # Only a newline ends a line for a compiler; `splitlines` would count form feeds too.
    lines = [_shortened(line) for line in source.text.removesuffix("\n").split("\n")]
    text = "\n".join(lines) + "\n"
    coloured = text[: text.rfind("\n", 0, MAX_COLOURED_CHARACTERS) + 1]
    html = "".join(_spans(source.name, coloured)) + escape(text[len(coloured) :], quote=False)
    return tuple(html.split("\n")[:-1])


@cache
def highlighter_digest() -> str:
    """Changes whenever stored results of `highlight` go out of date."""
    return digest(Path(__file__).read_bytes())


def _shortened(line: str) -> str:
    return line if len(line) <= MAX_LINE_CHARACTERS else f"{line[:MAX_LINE_CHARACTERS]} [...]"


def _spans(name: str, text: str) -> Iterator[str]:
    lexer, state = _lexer(PurePosixPath(name).suffix)
    tokens = lexer.get_tokens_unprocessed(text, stack=(state,))
    for _, token, value in tokens:
        html = escape(value, quote=False)
        if css_class := _class_of(token):
            opening = f'<span class="{css_class}">'
            html = "\n".join(row and f"{opening}{row}</span>" for row in html.split("\n"))
        yield html


@cache
def _class_of(token: object) -> str:
    return next((name for prefix, name in _CLASSES if str(token).startswith(prefix)), "")


@cache
def _lexer(suffix: str) -> tuple[Any, str]:
    module, name, state = _LEXERS.get(suffix.lower(), _OTHER_LEXER)
    return getattr(import_module(f"pygments.lexers.{module}"), name)(), state
