"""Uses of banned functions, read from objects in which each call is a call by its name.

An ordinary build hides some: the C library makes `isspace` a macro, and gcc works out `abs` in
place. It also invents some, as when `printf` becomes `puts`.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from grader.languages.c.build.build import Build
from grader.languages.c.build.symbols import read_symbols
from grader.languages.c.lexer import tokens

_HEADER = "_banned.h"
_LITERAL_FLAGS = ("-c", "-O0", "-fno-builtin", "-ffunction-sections", "-fdata-sections")
# A compiler calls these to copy or clear a struct, whatever it is told.
_IMPLICIT = frozenset({"memcpy", "memmove", "memset", "memcmp"})
# The marker refers to the symbol, and then expands as the macro does.
_MARKER = """
#ifdef __cplusplus
extern "C"
#endif
int marked_{name}() __asm__("{name}");
#define marked_{name}(...) (marked_{name}(), {name}(__VA_ARGS__))
"""


@dataclass(frozen=True)
class BannedUses:
    symbols: frozenset[str] = frozenset()
    # The objects that show which function uses them.
    objects: tuple[bytes, ...] = ()


def banned_uses(build: Build) -> BannedUses:
    if not (banned := frozenset(build.spec.policies.banned_symbols)):
        return BannedUses()
    sources = {name: data.decode(errors="replace") for name, data in build.files.items()}
    written = {
        token.text
        for text in sources.values()
        if any(name in text for name in banned)
        for token in tokens(text)
        if token.text in banned
    }
    banned -= _IMPLICIT - written
    linked = build.symbols.undefined & banned
    if not written and not linked:
        return BannedUses()
    macros = _library_macros(build, written, sources)
    marked = {name: _marked(text, macros).encode() for name, text in sources.items()}
    marked[_HEADER] = "".join(_MARKER.format(name=name) for name in sorted(macros)).encode()
    objects = build.compile_each(marked, *_LITERAL_FLAGS, "-include", _HEADER)
    if objects is None:
        return BannedUses(linked, build.objects.products)
    return BannedUses(read_symbols(build.run, objects, build.linker).undefined & banned, objects)


def _library_macros(build: Build, names: Collection[str], sources: Mapping[str, str]) -> set[str]:
    listing = b"".join(build.compile_each(build.files, "-dM", "-E") or ()).decode(errors="replace")
    own = re.findall(r"#\s*(?:define|undef)\s+(\w+)", "\n".join(sources.values()))
    return {name for name in names if f"#define {name}(" in listing and name not in own}


def _marked(text: str, macros: Collection[str]) -> str:
    for token in reversed([token for token in tokens(text) if token.text in macros]):
        # `<assert.h>` holds the name too.
        if not text.startswith(".h", token.offset + len(token.text)):
            text = f"{text[: token.offset]}marked_{text[token.offset :]}"
    return text
