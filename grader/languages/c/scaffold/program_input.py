"""Guessing the form of a program's input from the statements that read it.

With samples, it only settles which layout they have.
"""

import re
from collections.abc import Iterator
from string import digits
from typing import Any

from tree_sitter import Node

from grader.assignment.form_spec import FormSpec
from grader.languages.c.scaffold.reading.constants import value_of
from grader.languages.c.scaffold.reading.mentions import LOOPS, field_text, names_in
from grader.languages.c.scaffold.reading.solution import Solution
from grader.languages.c.syntax import declared_name, text_of, walk

_CONVERSION = re.compile(r"%\*?\d*[hlLzjt]*(\[\^?.[^\]]*\]|[a-zA-Z])")
_READS_TEXT = {"fgets", "gets", "getline", "getchar", "getc", "fgetc", "get_string"}
_PARSES_INTEGER = re.compile(r"\b(?:ato[il]+|strto[ul]+|sto[iul]+)\s*\(\s*(\w+)\s*(?:\[(\w+)\])?")
_PARSES_REAL = re.compile(r"\b(?:atof|strto[df]|sto[df])\s*\(\s*(\w+)\s*(?:\[(\w+)\])?")
_OPENS = re.compile(
    r'(?:\bfopen|\b(?P<kind>[io]?)fstream\s+\w+|\.open)\s*[({]\s*(?P<name>"[^"]+"|[\w\[\]]+)'
    r'\s*(?:,\s*"(?P<mode>\w))?'
)
_FILE_ARGUMENT = "input.txt"
_LETTERS = "abeimnoruxzABEOZ"
_WORD = {"type": "string", "alphabet": _LETTERS, "max_length": 7}
_CHARACTER = r"'(?:[^'\\]|\\[\\'\"])'"
# A piece of a form, and whether it belongs in `stdin` or in the `file`.
_Step = tuple[str, Any]


class InputGuess:
    """The `form` of what a program reads, or None if it reads nothing, and the files it writes."""

    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        self._text = "\n".join(text_of(node) for node in solution.definitions.values())
        self._nodes = list(walk(_root(solution.definitions["main"])))
        # The piece of each whole number that was read, by the names that it goes by.
        self._numbers: dict[str, dict[str, Any]] = {}
        self._loops = 0
        self.input_file: str | None = None
        self.output_files: list[str] = []
        self._file_arguments: dict[int, str] = {}
        self._argv = [*solution.parameter_names("main"), "", ""][1]
        self._find_files()
        steps = self._steps(solution.definitions["main"], ("main",))
        keys: dict[str, Any] = {"stdin": [piece for at, piece in steps if at == "stdin"]}
        keys["args"] = [each for argument in self._arguments() for each in (argument, "\n")]
        if self.input_file:
            keys["files"] = {self.input_file: [piece for at, piece in steps if at == "file"]}
        form = FormSpec.model_validate({key: value for key, value in keys.items() if value})
        self.form = None if any(form.mistakes()) else form

    def _find_files(self) -> None:
        whole_file = text_of(self._nodes[0])
        for opened in _OPENS.finditer(self._text):
            writes = opened["kind"] == "o" or opened["mode"] in ("w", "a")
            name = opened["name"]
            if position := re.fullmatch(rf"{self._argv}\[(\d)\]", name):
                name = "output.txt" if writes else _FILE_ARGUMENT
                self._file_arguments[int(position[1])] = name
            elif literal := re.search(rf'\b{re.escape(name)}\b[\[\] ]*=\s*"([^"]+)"', whole_file):
                name = literal[1]
            elif not name.startswith('"'):
                self._file_arguments.setdefault(1, _FILE_ARGUMENT)
                name = _FILE_ARGUMENT
            name = name.strip('"')
            if name.startswith("/") or ".." in name:
                continue
            if writes and name != _FILE_ARGUMENT:
                self.output_files.append(name)
            else:
                self.input_file = self.input_file or name

    def _arguments(self) -> list[Any]:
        positions = re.findall(rf"\b{self._argv}\s*\[\s*(\w+)", self._text) if self._argv else []
        kinds = {
            position: kind
            for pattern, kind in (
                (_PARSES_INTEGER, self._value("d")),
                (_PARSES_REAL, self._value("f")),
            )
            for name, position in pattern.findall(self._text)
            if name == self._argv
        }
        last = max((int(position) for position in positions if position.isdigit()), default=0)
        if variable := next((p for p in positions if not p.isdigit()), None):
            return [kinds.get(variable, _WORD)] * max(last, 3)
        return [self._file_arguments.get(n) or kinds.get(str(n), _WORD) for n in range(1, last + 1)]

    def _steps(self, node: Node, calling: tuple[str, ...]) -> list[_Step]:
        if read := list(self._read(node)):
            return read
        is_loop = node.type in (*LOOPS, "for_range_loop")
        known = dict(self._numbers)
        self._loops += is_loop
        inner = [step for child in node.named_children for step in self._steps(child, calling)]
        self._loops -= is_loop
        callee = field_text(node, "function")
        if callee in self._solution.definitions and callee not in calling:
            passed = map(text_of, node.named_children[-1].named_children)
            for name, given in zip(self._solution.parameter_names(callee), passed, strict=False):
                if given in self._numbers:
                    self._numbers[name] = self._numbers[given]
            inner += self._steps(self._solution.definitions[callee], (*calling, callee))
        if not is_loop or not inner:
            return inner
        stream, body = inner[0][0], [piece for _, piece in inner]
        if any(isinstance(piece, dict) and "min_length" in piece for piece in body[:1]):
            # A loop over characters reads one line.
            return inner[:2]
        self._numbers, is_list = known, len(body) == 2 and "of" not in body[0]
        repeat = {"repeat": self._repeats(node), "of": body[:-1]}
        repeat |= {} if is_list and " " not in body[0].get("alphabet", "") else {"between": "\n"}
        return [(stream, piece) for piece in (repeat, "\n", *self._end_mark(node, body[0]))]

    def _repeats(self, loop: Node) -> str:
        condition = loop.child_by_field_name("condition")
        counters = [name for name in names_in(condition) if name in self._numbers]
        if not counters and loop.type == "for_statement" and condition and condition.named_children:
            limit = value_of(condition.named_children[-1], {})
            if limit is not None and limit > 0:
                return str(min(limit, 100))
            counters = [*self._numbers][-1:]
        if not counters:
            return "1..8"
        counter = self._numbers[counters[0]]
        counter |= {"name": counter.get("name", counters[0]), "min": 1, "max": 8}
        from_zero = re.search(r"=\s*0\s*[;,].*<=", text_of(loop).partition(")")[0], re.DOTALL)
        return str(counter["name"]) + "+1" * bool(from_zero)

    def _end_mark(self, loop: Node, item: Any) -> list[str]:
        """The value that ends a loop such as `while (scanf("%d", &x) == 1 && x != -1)`."""
        text = text_of(loop)
        for name in re.findall(r"(?:&|>>)\s*(\w+)", text) if loop.type != "for_statement" else ():
            if ends := re.search(
                rf"\b{name}\s*(?:!=\s*(-?\d+)|==\s*(-?\d+)\s*\)\s*{{?\s*break)", text
            ):
                if isinstance(item, dict) and "min" in item:
                    item |= {"min": 1, "never": int(ends[1] or ends[2])}
                return [f"{ends[1] or ends[2]}\n"]
        return []

    def _read(self, node: Node) -> Iterator[_Step]:
        callee = field_text(node, "function").removeprefix("std::")
        listed = node.child_by_field_name("arguments")
        given = listed.named_children if listed else []
        from_stdin = callee in ("scanf", "gets", "getchar") or bool(
            re.search(r"\b(stdin|cin)\b", text_of(node))
        )
        pieces: list[Any] = []
        if callee in ("scanf", "fscanf"):
            form, *places = given[callee == "fscanf" :]
            pieces = self._formatted(text_of(form), places)
        elif callee in _READS_TEXT or callee.endswith((".getline", ".get")):
            pieces = self._text_line(by_character="get" in callee and "c" in callee[3:5])
        elif field_text(node, "operator") == ">>" and (from_stdin or self.input_file):
            places = []
            while field_text(node, "operator") == ">>":
                places.insert(0, node.named_children[-1])
                node = node.named_children[0]
            if from_stdin or "stream" in self._type_of(text_of(node)).replace("stringstream", ""):
                pieces = self._formatted("".join(f"%{self._conversion(p)}" for p in places), places)
        stream = "stdin" if from_stdin or self.input_file is None else "file"
        return ((stream, piece) for piece in (*pieces, "\n")) if pieces else iter(())

    def _text_line(self, *, by_character: bool) -> list[Any]:
        if parsed := re.search(r'\bsscanf\s*\([^,]+,\s*("[^"]*")', self._text):
            return self._formatted(parsed[1], [])
        if any(name != self._argv for name, _ in _PARSES_INTEGER.findall(self._text)):
            return [self._value("d")]
        line = self._value("[")
        return [line | {"min_length": 1} if by_character else line]

    def _formatted(self, literal: str, places: list[Node]) -> list[Any]:
        parts = _CONVERSION.split(re.sub(r"\\.", " ", literal.replace('"', "")))
        pieces: list[Any] = [parts[0].strip()]
        for n, conversion in enumerate(parts[1::2]):
            name = text_of(places[n]).lstrip("&") if n < len(places) else ""
            after = parts[2 * n + 2]
            pieces += [self._value(conversion, name), after or " "]
            if any(map(str.strip, parts[2::2])) and "min" in pieces[-2]:
                # Between marks, as in a date or a time, a number has no sign.
                pieces[-2]["min"] = 1
        return list(filter(None, [*pieces[:-1], pieces[-1].strip()])) if len(pieces) > 1 else []

    def _conversion(self, place: Node) -> str:
        words = re.findall(r"[A-Za-z_]\w*", re.sub(r"\[.*\]", "", text_of(place)))
        declared = self._type_of(words[-1]) if words else ""
        if "string" in declared or declared == "char[]":
            return "s"
        return "c" if "char" in declared else "f" if re.search("double|float", declared) else "d"

    def _type_of(self, name: str) -> str:
        for node in self._nodes:
            for declarator in node.children_by_field_name("declarator"):
                if node.type.endswith("declaration") and declared_name(declarator) == name:
                    is_text = field_text(node, "type") == "char" and "[" in text_of(declarator)
                    return "char[]" if is_text else field_text(node, "type")
        return ""

    def _value(self, conversion: str, name: str = "") -> dict[str, Any]:
        text = self._text
        if conversion in "cs" or conversion.startswith("["):
            return self._characters(conversion)
        # Where numbers are only added, multiplied and compared, their sign is no matter.
        code = re.sub(r'"(?:\\.|[^"\\])*"', "", text)
        is_signed = not re.search(r"%|\b(sqrt|log|pow)", code)
        if conversion in "fFgGeE":
            return {"type": "real", "min": -50 if is_signed else 1, "max": 100}
        is_signed &= bool(self._loops) or not re.search(r"\b(for|while)\b|/", code)
        limits = re.findall(rf"(?<![\w.]){re.escape(name)}\s*(?:[<>=!]=?|[/%]=?)\s*(\d+)", code)
        high = min(max([10, *map(int, limits)]) * 2, 10_000) if name else 20
        piece = {"type": "int", "min": -high if is_signed else 1, "max": high}
        if name.isidentifier():
            self._numbers[name] = piece
        return piece

    def _characters(self, conversion: str) -> dict[str, Any]:
        compared = re.findall(rf"(?:[<>=!]=|[<>]|case)\s*({_CHARACTER})", self._text)
        own = "".join(sorted({each[-2] for each in compared}))
        asks_kind = bool(set(own) & set(digits)) or bool(re.search(r"ctype|isdigit", self._text))
        if re.search(r"-\s*('0'|48\b)", self._text) and not asks_kind:
            # It takes every character for a digit, so the contract can allow no other.
            return {
                "type": "string",
                "alphabet": digits,
                "max_length": 1 if conversion == "c" else 9,
            }
        if conversion == "c" and own and not set(own) & set("aAzZ09"):
            return {"one_of": list(own)}
        alphabet = _LETTERS + "0159" * asks_kind + own * 2 + "  " * conversion.startswith("[")
        alphabet = alphabet if conversion.startswith("[") else alphabet.replace(" ", "")
        return {
            "type": "string",
            "alphabet": alphabet,
            "max_length": {"c": 1, "s": 7}.get(conversion, 20),
        }


def _root(node: Node) -> Node:
    while node.parent is not None:
        node = node.parent
    return node
