"""What a course's build does, read from its recorded commands: which sources make each program.

Every path is relative to the top of the course's folder, where the commands are later run.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from grader.assignment.spec import Language
from grader.assignment.suffixes import HEADER_SUFFIXES, UNIT_SUFFIXES, is_cpp

_PATH_FLAGS = ("-I", "-L", "-iquote", "-isystem", "-idirafter", "-include", "-imacros")
_WITH_OPERAND = (*_PATH_FLAGS, "-o", "-l", "-D", "-U", "-x", "-MF", "-MT", "-MQ", "-Xlinker", "-u")
# Products, debug information and colour are chosen here. The rest would defeat the adapters.
_DROPPED = re.compile(
    r"-o.*|-c|--compile|-M.*|-g.*|-s|-v|-static.*|-pie|-flto.*|-f(no-)?(diagnostics-)?color.*"
    r"|-Wl,(-rpath|-soname|--dependency-file).*"
)
_FOR_LINKING = re.compile(r"-[lL].*|-Wl,.*|-Xlinker|-u|-shared|-rdynamic|-no-pie|-fuse-.*")
_FOR_COMPILING = re.compile(r"-[IDUx].*|-i.*|-W(?!l,).*|-std=.*|-pedantic.*|-ansi|-w")
_SOURCES = (*UNIT_SUFFIXES, ".C", ".s", ".S")


@dataclass(frozen=True)
class Call:
    """One start of a compiler or of `ar`."""

    process: str
    program: str
    folder: str
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class Unit:
    source: str
    language: Language
    flags: tuple[str, ...]


@dataclass(frozen=True)
class Archive:
    members: tuple["Unit | str", ...]


@dataclass(frozen=True)
class Executable:
    language: Language
    # In their order: what is built, and as text the flags and the files that the course supplies.
    inputs: tuple[Unit | Archive | str, ...]

    @property
    def units(self) -> list[Unit]:
        inner = (i.members if isinstance(i, Archive) else (i,) for i in self.inputs)
        return list(dict.fromkeys(u for each in inner for u in each if isinstance(u, Unit)))


Product = Unit | Archive | Executable


@dataclass(frozen=True)
class BuildPlan:
    programs: Mapping[str, Executable]
    # Files that the build wrote by other means, such as a parser or a test runner.
    generated: Mapping[str, bytes]
    # All paths at which it left something compiled.
    products: frozenset[str]
    # The compiler that it asks for, by language.
    compilers: Mapping[Language, str]
    output: str = ""


class PlanReader:
    """Follows the calls in order. `marks` gives the process and name behind each file left."""

    def __init__(self, root: str, marks: Mapping[str, tuple[str, str]]) -> None:
        self._root = root
        self._marks = marks
        self._by_path: dict[str, Product] = {}
        self._by_mark: dict[tuple[str, str], Product] = {}
        self.compilers: dict[Language, str] = {}

    @property
    def products(self) -> dict[str, Product]:
        """A product that was moved or copied is known by its last place too."""
        moved = {p: self._by_mark[mark] for p, mark in self._marks.items() if mark in self._by_mark}
        return self._by_path | moved

    def read(self, call: Call) -> None:
        if re.search(r"(^|-)ar(-|$)", call.program):
            self._read_archive(call)
        else:
            self._read_compiler(call)

    def _read_archive(self, call: Call) -> None:
        paths = [self._path(call, word) for word in call.arguments if word.endswith((".a", ".o"))]
        earlier = self._by_path.get(paths[0])
        found = [self.products.get(path, path) for path in paths[1:]]
        members = [*(earlier.members if isinstance(earlier, Archive) else ()), *found]
        kept = (member for member in members if isinstance(member, Unit | str))
        self._made(call, paths[0], Archive(tuple(dict.fromkeys(kept))))

    def _read_compiler(self, call: Call) -> None:
        words = list(self._words(call))
        output = next((word[-1] for word in words if word[0] == "-o"), None)
        only_compiles = ("-c",) in words or ("--compile",) in words
        words = [word for word in words if not _DROPPED.fullmatch(word[0])]
        flags = [word for word in words if word[0].startswith("-")]
        compiling = tuple(w for word in flags if not _FOR_LINKING.fullmatch(word[0]) for w in word)
        folders = [word[1] for word in flags if word[0] == "-L"]
        language: Language = "cpp" if "++" in call.program else "c"
        self.compilers.setdefault(language, call.program)
        inputs: list[Unit | Archive | str] = []
        for word in words:
            first = word[0]
            if first.endswith(_SOURCES) and not first.startswith("-"):
                inputs.append(Unit(first, "cpp" if is_cpp(first) else language, compiling))
            elif first == "-l":
                names = (f"{at}/lib{word[1]}{end}" for at in folders for end in (".so", ".a"))
                made = (name for name in map(posixpath.normpath, names) if name in self.products)
                inputs += self._linked(next(made, f"-l{word[1]}"))
            elif not first.startswith("-"):
                inputs += [] if first.endswith(HEADER_SUFFIXES) else self._linked(first)
            elif not _FOR_COMPILING.fullmatch(first):
                inputs += word
        if not only_compiles:
            path = self._path(call, output or "a.out")
            self._made(call, path, Executable(language, _without_repeats(inputs)))
            return
        for unit in (each for each in inputs if isinstance(each, Unit)):
            stem = posixpath.splitext(posixpath.basename(unit.source))[0]
            self._made(call, self._path(call, output or f"{stem}.o"), unit)

    def _linked(self, name: str) -> list[Unit | Archive | str]:
        """A shared library of the course's own becomes part of the program."""
        product = self.products.get(name, name)
        if isinstance(product, Executable):
            return [each for each in product.inputs if each != "-shared"]
        return [product]

    def _words(self, call: Call) -> Iterator[tuple[str, ...]]:
        """Each argument with its operand, and with paths made relative to the top."""
        arguments = iter(call.arguments)
        for word in arguments:
            if word in _WITH_OPERAND:
                flag, operand = word, next(arguments, "")
            elif word.startswith(("-I", "-L", "-l", "-o")):
                flag, operand = word[:2], word[2:]
            else:
                is_flag = word.startswith("-")
                yield (word.replace(self._root, ".") if is_flag else self._path(call, word),)
                continue
            is_path = flag in _PATH_FLAGS and (flag != "-include" or "/" in operand)
            if flag == "-o":
                yield flag, operand
            else:
                yield (
                    flag,
                    self._path(call, operand) if is_path else operand.replace(self._root, "."),
                )

    def _path(self, call: Call, word: str) -> str:
        path = posixpath.normpath(posixpath.join(call.folder, word))
        inside = f"{path}/".startswith(f"{self._root}/")
        return posixpath.relpath(path, self._root) if inside else path

    def _made(self, call: Call, path: str, product: Product) -> None:
        self._by_path[path] = self._by_mark[call.process, posixpath.basename(path)] = product


def _without_repeats(inputs: Sequence[Unit | Archive | str]) -> tuple[Unit | Archive | str, ...]:
    return tuple(
        each
        for at, each in enumerate(inputs)
        if not isinstance(each, Unit) or each not in inputs[:at]
    )
