"""What object files define and use, read with binutils inside the sandbox."""

import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from grader.languages.broken_tool import broken_tool
from grader.languages.c.build.compiler import Compiler
from grader.sandbox.protocol import Command, Limits, Run

_LIMITS = Limits(output_bytes=32 << 20)
_NM_LINE = re.compile(r"^[0-9a-f ]+ ([A-Za-z]) (\S+)$", re.MULTILINE)
_TABLE_LINE = re.compile(r"^[0-9a-f]+ (.).{6} (\S+)\t[0-9a-f]+ +(?:\.hidden )?(\S+)$", re.MULTILINE)
_RELOCATION = re.compile(r"^[0-9a-f]+ R_\S+ +([^\s+-]+)", re.MULTILINE)
# The C library's headers turn some calls into checked or versioned twins.
_TWIN = re.compile(r"__(?:isoc\d+|xpg|sysv)_(\w+)|__(\w+)_chk")


@dataclass(frozen=True)
class Symbols:
    defined: frozenset[str]
    undefined: frozenset[str]


@dataclass(frozen=True)
class Frame:
    function: str
    file: str
    line: int


def read_symbols(run: Run, objects: Sequence[bytes], compiler: Compiler) -> Symbols:
    defined: set[str] = set()
    undefined: set[str] = set()
    # Told the format, nm does not load the compilers' plug-ins, which is most of its time.
    target = (
        () if compiler.for_macos or sys.maxsize < 1 << 32 else (f"--target=elf64-{sys.byteorder}",)
    )
    listing = _inspect(run, ("nm", "-g", *target), objects) if objects else ""
    for kind, name in _NM_LINE.findall(listing):
        (undefined if kind == "U" else defined).add(
            name.removeprefix("_") if compiler.for_macos else name
        )
    return Symbols(frozenset(defined), frozenset(map(_plain_name, undefined - defined)))


def reached_by(run: Run, objects: Sequence[bytes], graded: Collection[str]) -> dict[str, set[str]]:
    """For each graded function, the symbols that it uses by itself or through helpers.

    Another graded function is not a helper: it is listed, and what it uses is not.
    """
    uses: dict[str, set[str]] = defaultdict(set)
    for number, content in enumerate(objects):
        listing = _inspect(run, ("objdump", "-t", "-r"), [content])
        table, *relocations = listing.split("RELOCATION RECORDS FOR [")
        own = {}
        for scope, section, name in _TABLE_LINE.findall(table):
            if section != "*UND*":
                # A global goes by its name, so that other objects find it.
                own[name] = f"{number}:{name}" if scope == "l" else name
                uses[own[name]].add(f"{number}:{section}")
        for text in relocations:
            section = f"{number}:{text.partition(']')[0]}"
            for target in _RELOCATION.findall(text):
                local = f"{number}:{target}" if target.startswith(".") else _plain_name(target)
                uses[section].add(own.get(target, local))

    def function_at(node: str) -> str:
        return _source_name(node.rpartition(":.text.")[2])

    reached = {}
    for function in graded:
        pending = [node for node in uses if function_at(node) == function]
        seen = set(pending)
        while pending:
            for target in uses.get(pending.pop(), set()) - seen:
                seen.add(target)
                if function_at(target) not in graded:
                    pending.append(target)
        reached[function] = set(map(function_at, seen)) - {function}
    return reached


def locate(run: Run, binary: bytes, addresses: Iterable[int]) -> dict[int, Frame]:
    """The source place of each address that has one."""
    wanted = sorted(set(addresses))
    if not wanted:
        return {}
    argv = ("addr2line", "-f", "-C", "-e", "binary", *map(hex, wanted))
    lines = run(Command(argv, _LIMITS, {"binary": binary})).stdout.decode(errors="replace")
    pairs = re.findall(r"^(.*)\n(.*):(\d+|\?).*$", lines, re.MULTILINE)
    return {
        address: Frame(function.partition("(")[0], file, int(line))
        for address, (function, file, line) in zip(wanted, pairs, strict=False)
        if line not in ("?", "0")
    }


def _source_name(symbol: str) -> str:
    """A C name as it is, and a mangled C++ free function's own name."""
    mangled = re.match(r"_Z(\d+)", symbol)
    return symbol[mangled.end() :][: int(mangled[1])] if mangled else symbol


def _plain_name(symbol: str) -> str:
    twin = _TWIN.fullmatch(symbol)
    return twin[1] or twin[2] if twin else symbol


def _inspect(run: Run, argv: tuple[str, ...], objects: Sequence[bytes]) -> str:
    files = {f"{number}.o": content for number, content in enumerate(objects)}
    ran = run(Command((*argv, *files), _LIMITS, files))
    if not ran.succeeded:
        raise broken_tool(argv[0], ran)
    return ran.stdout.decode(errors="replace")
