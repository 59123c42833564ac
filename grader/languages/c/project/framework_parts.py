"""The parts of a C++ file of tests that are the framework's, and so are compiled only once."""

import re

_INCLUDE = rb'[ \t]*#[ \t]*include[ \t]*["<](?:.*/)?(?:%s)\w*\.h'
_ANY_INCLUDE = re.compile(rb"^%s.*" % (_INCLUDE % b"catch|doctest"), re.MULTILINE)
# doctest's header is light. A course's own helpers stay out, as any command may read the result.
_SLOW_HEADERS = rb"(?:catch|catch_amalgamated|gtest|gmock)(?=\.)|catch2/(?:\w+/)*"
_SLOW_INCLUDE = re.compile(_INCLUDE % _SLOW_HEADERS)
_MAIN = re.compile(
    rb"^[ \t]*#[ \t]*define[ \t]+(?:CATCH_CONFIG_MAIN|DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN)\b.*",
    re.MULTILINE,
)
_SETTING = re.compile(rb"^[ \t]*#[ \t]*define[ \t]+(?:CATCH|DOCTEST)_CONFIG_.*", re.MULTILINE)
_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(\w+).*", re.MULTILINE)


def main_of(tests: bytes) -> bytes | None:
    """A unit of the framework's main alone, if these tests ask for it."""
    include = _ANY_INCLUDE.search(tests)
    if include is None or not _MAIN.search(tests, 0, include.start()):
        return None
    return b"\n".join([*_SETTING.findall(tests, 0, include.start()), include[0], b""])


def without_main(tests: bytes) -> bytes:
    return _MAIN.sub(b"", tests)


def header_of(tests: bytes) -> bytes | None:
    """The lines that include a slow framework, to precompile. None if a macro may change it."""
    kept: list[bytes] = []
    header, depth = None, 0
    for directive in _DIRECTIVE.finditer(tests):
        word = directive[1]
        if word.startswith((b"if", b"el", b"endif")):
            depth += word.startswith(b"if") - (word == b"endif")
        elif word != b"include":
            break
        elif not _SLOW_INCLUDE.match(directive[0]):
            continue
        kept.append(directive[0])
        if depth == 0 and any(map(_SLOW_INCLUDE.match, kept[len((header or b"").splitlines()) :])):
            header = b"\n".join([*kept, b""])
    return header
