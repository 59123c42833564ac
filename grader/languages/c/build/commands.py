"""The compiler and linker commands. Each result is a file called `out`."""

from collections.abc import Mapping, Sequence

from grader.assignment.model import Assignment
from grader.basics.resources import RUNTIME
from grader.languages.c.build.compiler import (
    NO_PATTERN_FLAG,
    PATTERN_FLAG,
    Compiler,
    makes_warnings_errors,
)
from grader.languages.c.build.toolchain import Tools, language_of
from grader.sandbox.protocol import Command, Limits

OUT = "out"
_INCLUDE_FOLDER = "_include"
# Plain quotes in messages, and a heap in large pages, which saves g++ a tenth and ld a fifth.
BUILD_ENVIRONMENT = {
    "LC_ALL": "C",
    "GLIBC_TUNABLES": f"glibc.malloc.hugetlb=1:glibc.malloc.top_pad={16 << 20}",
}
# Line tables alone, since no tool is asked about types. DWARF 4, because valgrind before 3.20
# cannot read what clang 14 writes by default.
LINE_FLAGS = ("-gdwarf-4", "-g1", "-fno-omit-frame-pointer")
# The rest takes away what differs between distributions' compilers.
_ALWAYS = (*LINE_FLAGS, "-fPIC", "-fno-stack-protector")
# A section for each function and variable makes the relocations a call graph.
GRAPH_FLAGS = ("-ffunction-sections", "-fdata-sections")
# Lazy, so that an undefined function fails only its callers; symbolic, so that a helper named as
# one of the C library's is still the student's; at a fixed address, so that runs repeat.
_ELF_MODULE_FLAGS = ("-shared", "-Wl,-z,lazy", "-Wl,-Bsymbolic")
_FIXED_MODULE_ADDRESS = "-Wl,-Ttext-segment=0x230000000000"
_MACH_O_MODULE_FLAGS = ("-shared", "-undefined", "dynamic_lookup")


class BuildCommands:
    def __init__(self, assignment: Assignment, tools: Tools) -> None:
        spec = assignment.spec
        self._tools = tools
        self._link_flags = spec.build.link_flags
        self.limits = Limits(
            cpu_seconds=spec.limits.build_cpu_seconds,
            memory_mb=spec.limits.build_memory_mb,
            output_bytes=8 << 20,
            file_bytes=128 << 20,
        )
        self.headers = {f"{_INCLUDE_FOLDER}/grader.h": (RUNTIME / "grader.h").read_bytes()}
        for folder in spec.build.include_folders:
            for name, content in assignment.files_under(folder).items():
                self.headers[f"{_INCLUDE_FOLDER}/{name}"] = content
        for name, content in assignment.by_base_name(spec.build.headers).items():
            self.headers[name] = self.headers[f"{_INCLUDE_FOLDER}/{name}"] = content

    @property
    def header_names(self) -> set[str]:
        """What the assignment provides, as an `#include` names it."""
        return {name.removeprefix(f"{_INCLUDE_FOLDER}/") for name in self.headers}

    def compile(
        self, unit: str, sources: Mapping[str, bytes], *extra: str, strict: bool = False
    ) -> Command:
        """`extra` says how far to go, as `-c` or `-E` do. Only a strict build keeps -Werror."""
        compiler = self._tools.compiler(language_of(unit))
        flags = [flag for flag in compiler.flags if strict or flag != "-Werror"]
        if not compiler.is_own:
            flags = [flag for flag in flags if not makes_warnings_errors(flag)]
        argv = (compiler.program, *flags, *_ALWAYS, "-I", _INCLUDE_FOLDER, "-iquote", ".", *extra)
        return self.command((*argv, unit), {**sources, **self.headers})

    def graded_flags(self, unit: str) -> tuple[str, ...]:
        """The `extra` of the objects that are graded, as against those for a tool."""
        compiler = self._tools.compiler(language_of(unit))
        return ("-c", *GRAPH_FLAGS, *compiler.plain_flags, *self.filling(unit))

    def filling(self, unit: str, wanted: bool = True) -> tuple[str, ...]:
        """Flags that give an uninitialised local the same value in every run, or none at all."""
        flag = PATTERN_FLAG if wanted else NO_PATTERN_FLAG
        return (flag,) if self._tools.compiler(language_of(unit)).fills_locals else ()

    def link(self, linker: Compiler, objects: Sequence[bytes], *extra: str) -> Command:
        files = _numbered(objects)
        return self.command((linker.program, *extra, *files, *self._link_flags), files)

    def compile_and_link(
        self, unit: str, source: bytes, objects: Sequence[bytes], *extra: str
    ) -> Command:
        """One start of the compiler for both steps."""
        files = _numbered(objects)
        compiling = self.compile(unit, {unit: source}, *extra)
        argv = (*compiling.argv[:-2], *files, *self._link_flags)
        return self.command(argv, {**compiling.files, **files})

    def command(self, argv: Sequence[str], files: Mapping[str, bytes]) -> Command:
        return Command((*argv, "-o", OUT), self.limits, files, b"", BUILD_ENVIRONMENT, (OUT,))


def module_flags(linker: Compiler, *, fixed_address: bool = False) -> tuple[str, ...]:
    if linker.for_macos:
        return _MACH_O_MODULE_FLAGS
    return (*_ELF_MODULE_FLAGS, _FIXED_MODULE_ADDRESS) if fixed_address else _ELF_MODULE_FLAGS


def _numbered(objects: Sequence[bytes]) -> dict[str, bytes]:
    return {f"_object{number}.o": content for number, content in enumerate(objects)}
