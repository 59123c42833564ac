"""As much of the C preprocessor as rules need, leaving every line at its number.

The real one would read whatever file a student names, so it may only run in a sandbox, and it
would bury the program under the library's headers.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from grader.languages.c.lexer import replaced
from grader.languages.source_records import TokenKind

_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)((?:\\\n|[^\n])*)", re.MULTILINE)
_DEFINITION = re.compile(r"\s*(\w+)(?:\(([^)]*)\))?(.*)", re.DOTALL)
_DEFINED = re.compile(r"(!?)\s*defined\s*\(?\s*(\w+)\s*\)?")
_NAME = re.compile(r"\b[A-Za-z_]\w*")
_OPENING = re.compile(r"\s*\(")
_BRACKET_OR_COMMA = re.compile(r"[(),]")
_MAX_DEPTH = 20
_MAX_EXPANDED_CHARACTERS = 500_000


class TooLarge(Exception):
    """The macros expand to more text than any coursework holds."""


@dataclass(frozen=True)
class _Macro:
    parameters: tuple[str, ...] | None
    body: str


def preprocess(sources: Mapping[str, str]) -> dict[str, str]:
    """Each file without comments, directives, dead branches or the text inside literals.

    The macros of all files are expanded in all files.
    """
    bare = {name: replaced(text, _emptied) for name, text in sources.items()}
    defined = {
        definition[1]
        for text in bare.values()
        for directive in _DIRECTIVE.finditer(text)
        if directive[1] == "define" and (definition := _DEFINITION.match(directive[2]))
    }
    macros: dict[str, _Macro] = {}
    live = {name: "".join(_live_text(text, defined, macros)) for name, text in bare.items()}
    expander = _Expander(macros)
    return {name: expander.expand(text) if macros else text for name, text in live.items()}


def _emptied(kind: TokenKind, token: str) -> str:
    return {"comment": " ", "character": "'x'"}.get(kind, '""') + _newlines(token)


def _newlines(text: str) -> str:
    return "\n" * text.count("\n")


def _live_text(text: str, defined: set[str], macros: dict[str, _Macro]) -> Iterator[str]:
    """Adds the live definitions to `macros`. Where a condition is unknown, all branches live."""
    # For each open conditional: whether this branch is dead, and whether one was surely taken.
    branches: list[tuple[bool, bool]] = []
    position = 0
    for directive in _DIRECTIVE.finditer(text):
        dead = any(is_dead for is_dead, _ in branches)
        code = text[position : directive.start()]
        yield (_newlines(code) if dead else code) + _newlines(directive[0])
        position = directive.end()
        word, rest = directive[1], directive[2].replace("\\\n", " ")
        if word in ("if", "ifdef", "ifndef"):
            holds = _condition(word, rest, defined)
            branches.append((holds is False, holds is True))
        elif word in ("elif", "else") and branches:
            _, taken = branches.pop()
            holds = True if word == "else" else _condition("if", rest, defined)
            branches.append((taken or holds is False, taken or holds is True))
        elif word == "endif" and branches:
            branches.pop()
        elif word == "define" and not dead and (definition := _DEFINITION.match(rest)):
            name, parameters, body = definition.groups()
            names = None if parameters is None else tuple(map(str.strip, parameters.split(",")))
            macros[name] = _Macro(names, body.strip())
    yield text[position:]


def _condition(word: str, text: str, defined: set[str]) -> bool | None:
    text = text.strip()
    if word == "if":
        if text in ("0", "1", "false", "true"):
            return text in ("1", "true")
        test = _DEFINED.fullmatch(text)
        if test is None:
            return None
        word, text = "ifndef" if test[1] else "ifdef", test[2]
    # Names with a leading underscore may be the compiler's own.
    if text in defined or text.startswith("_"):
        return None
    return word == "ifndef"


class _Expander:
    def __init__(self, macros: Mapping[str, _Macro]) -> None:
        self._macros = macros
        self._budget = _MAX_EXPANDED_CHARACTERS

    def expand(self, text: str, open_macros: frozenset[str] = frozenset()) -> str:
        pieces = []
        position = 0
        for name in _NAME.finditer(text):
            macro = self._macros.get(name[0])
            if macro is None or name.start() < position or name[0] in open_macros:
                continue
            body, end = macro.body, name.end()
            if macro.parameters is not None:
                call = _arguments(text, end)
                if call is None:
                    self._spend(len(text) - end if _OPENING.match(text, end) else 0)
                    continue
                arguments, end = call
                body = self._substituted(macro, arguments)
            self._spend(len(body) + 10)
            if len(open_macros) > _MAX_DEPTH:
                raise TooLarge
            expansion = self.expand(body, open_macros | {name[0]})
            pieces += [text[position : name.start()], expansion, _newlines(text[name.end() : end])]
            position = end
        return "".join(pieces) + text[position:]

    def _substituted(self, macro: _Macro, arguments: list[str]) -> str:
        parameters = macro.parameters or ()
        values = dict(zip(parameters, arguments, strict=False))
        values["__VA_ARGS__"] = ",".join(arguments[len(parameters) - 1 :])

        def value_of(name: re.Match[str]) -> str:
            value = values.get(name[0], name[0])
            self._spend(len(value))
            return value

        body = re.sub(r"(?<!#)#(?!#)\s*\w+", '""', macro.body)
        return re.sub(r"\s*##\s*", "", _NAME.sub(value_of, body))

    def _spend(self, characters: int) -> None:
        self._budget -= characters
        if self._budget < 0:
            raise TooLarge


def _arguments(text: str, position: int) -> tuple[list[str], int] | None:
    """The arguments in the brackets that open at `position`, and where those end."""
    opening = _OPENING.match(text, position)
    if opening is None:
        return None
    arguments = []
    start, depth = opening.end(), 1
    for mark in _BRACKET_OR_COMMA.finditer(text, start):
        depth += {"(": 1, ")": -1, ",": 0}[mark[0]]
        if depth == 0 or (depth == 1 and mark[0] == ","):
            arguments.append(" ".join(text[start : mark.start()].split()))
            start = mark.end()
        if depth == 0:
            return arguments, start
    return None
