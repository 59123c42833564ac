"""Guessing the form of a program's input from the statements that read it."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from grader.author_tools.scaffold.calling.marshal import indented
from grader.author_tools.scaffold.reading.constants import value_of
from grader.author_tools.scaffold.reading.mentions import LOOPS, field_text, names_in
from grader.author_tools.scaffold.reading.solution import Solution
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


class InputPlan:
    """The program's arguments, and Python statements that fill the lists `stdin` and `file`."""

    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        self._text = "\n".join(text_of(node) for node in solution.definitions.values())
        self._nodes = list(walk(_root(solution.definitions["main"])))
        # The generator's variable for each of the program's that counts further input.
        self._sizes: dict[str, str] = {}
        self.input_file: str | None = None
        self.output_files: list[str] = []
        self._file_arguments: dict[int, str] = {}
        self._argv = [*solution.parameter_names("main"), "", ""][1]
        self._find_files()
        self.arguments = self._arguments()
        self.statements = self._steps(solution.definitions["main"], ("main",))
        self.prints_fractions = bool(re.search(r"%[\d.]*l?[fge]|\b(double|float)\b", self._text))

    @property
    def varies(self) -> bool:
        return bool(self.statements or self.arguments)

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

    def _arguments(self) -> list[str]:
        positions = re.findall(rf"\b{self._argv}\s*\[\s*(\w+)", self._text) if self._argv else []
        kinds = {
            position: kind
            for pattern, kind in ((_PARSES_INTEGER, "integer(1, 20)"), (_PARSES_REAL, "real()"))
            for name, position in pattern.findall(self._text)
            if name == self._argv
        }
        last = max((int(position) for position in positions if position.isdigit()), default=0)
        if variable := next((p for p in positions if not p.isdigit()), None):
            return [kinds.get(variable, "word()")] * max(last, 3)
        return [
            repr(self._file_arguments[n])
            if n in self._file_arguments
            else kinds.get(str(n), "word()")
            for n in range(1, last + 1)
        ]

    def _steps(self, node: Node, calling: tuple[str, ...]) -> list[str]:
        if read := list(self._read(node)):
            return read
        inner = [step for child in node.named_children for step in self._steps(child, calling)]
        callee = field_text(node, "function")
        if callee in self._solution.definitions and callee not in calling:
            passed = map(text_of, node.named_children[-1].named_children)
            for name, given in zip(self._solution.parameter_names(callee), passed, strict=False):
                if given in self._sizes:
                    self._sizes[name] = self._sizes[given]
            inner += self._steps(self._solution.definitions[callee], (*calling, callee))
        if node.type not in (*LOOPS, "for_range_loop") or not inner:
            return inner
        return [f"for _ in range({self._repeats(node)}):", *indented(inner), *self._sentinel(node)]

    def _repeats(self, loop: Node) -> str:
        condition = loop.child_by_field_name("condition")
        if sizes := [self._sizes[name] for name in names_in(condition) if name in self._sizes]:
            return sizes[0]
        if loop.type == "for_statement" and condition and condition.named_children:
            limit = value_of(condition.named_children[-1], {})
            if limit is not None and limit > 0:
                return str(min(limit, 100))
        if loop.type.startswith("for") and self._sizes:
            return [*self._sizes.values()][-1]
        return "random.randint(1, most)"

    def _sentinel(self, loop: Node) -> list[str]:
        """The value that ends a loop such as `while (scanf("%d", &x) == 1 && x != -1)`."""
        read = (
            re.findall(r"(?:&|>>)\s*(\w+)", text_of(loop)) if loop.type != "for_statement" else []
        )
        for name in read:
            ends = re.search(
                rf"\b{name}\s*(?:!=\s*(-?\d+)|==\s*(-?\d+)\s*\)\s*{{?\s*break)", text_of(loop)
            )
            if ends:
                return [f'stdin.append("{ends[1] or ends[2]}")']
        return []

    def _read(self, node: Node) -> Iterator[str]:
        callee = field_text(node, "function").removeprefix("std::")
        listed = node.child_by_field_name("arguments")
        given = listed.named_children if listed else []
        from_stdin = callee in ("scanf", "gets", "getchar") or bool(
            re.search(r"\b(stdin|cin)\b", text_of(node))
        )
        stream = "stdin" if from_stdin or self.input_file is None else "file"
        if callee in ("scanf", "fscanf"):
            form, *places = given[callee == "fscanf" :]
            yield from self._line(stream, *self._formatted(text_of(form), places))
        elif callee in _READS_TEXT or callee.endswith((".getline", ".get")):
            yield from self._line(stream, *self._text_line())
        elif field_text(node, "operator") == ">>" and (from_stdin or self.input_file):
            places = []
            while field_text(node, "operator") == ">>":
                places.insert(0, node.named_children[-1])
                node = node.named_children[0]
            if from_stdin or "stream" in self._type_of(text_of(node)).replace("stringstream", ""):
                values = [self._value(self._conversion(place), place) for place in places]
                yield from self._line(stream, " ".join(["{}"] * len(values)), values)

    def _line(self, stream: str, form: str, values: list[str]) -> Iterator[str]:
        for value in values:
            if value.startswith("size_"):
                yield f"{value} = random.randint(1, most)"
        if values:
            yield f'{stream}.append(f"{form.format(*(f"{{{value}}}" for value in values))}")'

    def _text_line(self) -> tuple[str, list[str]]:
        if parsed := re.search(r'\bsscanf\s*\([^,]+,\s*("[^"]*")', self._text):
            return self._formatted(parsed[1], [])
        is_number = any(name != self._argv for name, _ in _PARSES_INTEGER.findall(self._text))
        return "{}", ["integer(1, 20)" if is_number else "sentence()"]

    def _formatted(self, literal: str, places: list[Node]) -> tuple[str, list[str]]:
        pieces = _CONVERSION.split(re.sub(r"\\.|[{}]", " ", literal.replace('"', "")))
        values = [
            self._value(conversion, places[n] if n < len(places) else None)
            for n, conversion in enumerate(pieces[1::2])
        ]
        between = [piece or " " for piece in pieces[::2]]
        return "{}".join(between).strip(), values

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

    def _value(self, conversion: str, place: Node | None) -> str:
        name = text_of(place).lstrip("&")
        compared = (
            re.findall(rf"(?<![\w.]){re.escape(name)}\s*[<>=!]=?\s*(-?\d+|'.')", self._text)
            if name
            else []
        )
        if cases := re.search(rf"switch\s*\(\s*{re.escape(name)}\s*\)(.*)", self._text, re.DOTALL):
            compared += re.findall(r"case\s+(-?\d+|'.')", cases[1])
        if conversion == "c":
            letters = {each[1] for each in compared if each[0] == "'"} - set("\\\"'{}")
            return f"random.choice('{''.join(sorted(letters)) or 'abcxyz'}')"
        if conversion == "s" or conversion.startswith("["):
            return "word()" if conversion == "s" else "sentence()"
        if conversion in "fFgGeE":
            return "real()"
        if name.isidentifier() and self._counts_reads(name):
            return self._sizes.setdefault(name, f"size_{name}")
        limits = [int(each) for each in compared if each[0] != "'"]
        highest = max(limits, default=0)
        return f"integer(1, {highest + highest // 10 if 2 < highest < 1000 else 20})"

    def _counts_reads(self, name: str) -> bool:
        """Whether a number that is read says how many more there are."""
        bounds = rf"<=?\s*{name}\b|\b{name}\s*--|[(\[]{name}[)\]]\s*;|,\s*{name}\s*[,)]"
        reads = len(re.findall(r"scanf|>>", self._text))
        # A number that is only printed counts nothing.
        unprinted = re.sub(r"printf\s*\(.*?\)\s*;", "", self._text, flags=re.DOTALL)
        return reads > 1 and bool(re.search(bounds, unprinted))


def _root(node: Node) -> Node:
    while node.parent is not None:
        node = node.parent
    return node
