"""The headers that C++ sources start with, and which of them are worth precompiling."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from grader.languages.shortcuts import Preamble

MAX_PREAMBLES = 6
# In units of an ordinary C++ header. The first one brings most of the library with it.
FIRST_HEADER_GAIN = 6
# About twice what it costs to precompile.
LEAST_GAIN = 40
_C_HEADERS = "assert ctype errno float limits math stdint stdio stdlib string time"
_STANDARD = re.compile(rf"<(?:[a-z_]+|bits/stdc\+\+\.h|(?:{_C_HEADERS.replace(' ', '|')})\.h)>")
# The C library's headers are quick to read. A provided one may include slow ones.
_QUICK = re.compile(r"<(?:c\w+|\w+\.h)>")
_GAP = r"[ \t\n]+|//[^\n]*|/\*.*?\*/"
_END = r"[ \t]*(?://[^\n]*)?\n"
_INCLUDE = rf'#[ \t]*include[ \t]*(?P<name><[\w./+-]+>|"[\w./+-]+"){_END}'
# No standard header defines or tests a name like these.
_GUARD = (
    rf"#[ \t]*ifndef[ \t]+(?P<guard>[A-Z]\w*_(?:H|HH|HPP|INCLUDED)_*){_END}\s*"
    rf"#[ \t]*define[ \t]+(?P=guard){_END}"
)
_PIECE = re.compile(rf"{_GAP}|{_INCLUDE}|{_GUARD}|#[ \t]*pragma[ \t]+once{_END}", re.DOTALL)
# After any of these, a line may not end where it seems to.
_SPLICE = re.compile(r"\\\s*\n|\?\?/|\r")
_FOLDER_FLAGS = ("-iquote", "-I")


def leading_includes(
    unit: str, files: Mapping[str, bytes], flags: Sequence[str] = (), provided: Collection[str] = ()
) -> tuple[str, ...]:
    """The standard and `provided` headers that a unit includes before it does anything else.

    Each is spelt as in an `#include`. The first header of the unit's own is looked into.
    """
    names, seen, path = list[str](), set[str](), unit
    while path in files and path not in seen:
        seen.add(path)
        current, path = path, ""
        for piece in _leading_pieces(files[current].decode(errors="replace")):
            if guard := piece["guard"]:
                # If it is defined already, nothing that follows is included.
                others = (text for other, text in files.items() if other != current)
                if guard in " ".join(flags) or any(guard.encode() in text for text in others):
                    break
            elif (name := piece["name"]) and name[1:-1] in provided:
                names.append(f'"{name[1:-1]}"')
            elif name and _STANDARD.fullmatch(name):
                names.append(name)
            elif name:
                beside = posixpath.dirname(current)
                folders = (beside, *_search_folders(flags)) if name[0] == '"' else ()
                places = (posixpath.normpath(posixpath.join(f, name[1:-1])) for f in folders)
                path = next((place for place in places if place in files), "")
                break
    return tuple(names)


def choose_preambles(starts: Sequence[Preamble]) -> tuple[Preamble, ...]:
    """The few that save most time, for sources that start like these."""
    counts, chosen = Counter(starts), list[Preamble]()
    saved = dict.fromkeys(counts, 0)
    while len(chosen) < MAX_PREAMBLES:
        gains: Counter[Preamble] = Counter()
        for start, count in counts.items():
            for length in range(1, len(start.headers) + 1):
                prefix = replace(start, headers=start.headers[:length])
                gains[prefix] += count * max(0, _gain(prefix) - saved[start])
        best = max(sorted(gains), key=gains.__getitem__, default=None)
        if best is None or gains[best] < LEAST_GAIN:
            break
        chosen.append(best)
        saved |= {s: max(saved[s], _gain(best)) for s in counts if best.begins(s)}
    return tuple(chosen)


def _gain(preamble: Preamble) -> int:
    slow = sum(not _QUICK.fullmatch(name) for name in preamble.headers)
    return FIRST_HEADER_GAIN + slow - 1 if slow else 0


def _leading_pieces(text: str) -> Iterator[re.Match[str]]:
    position = 0
    while (piece := _PIECE.match(text, position)) and not _SPLICE.search(
        text, position, piece.end() + 1
    ):
        yield piece
        position = piece.end()


def _search_folders(flags: Sequence[str]) -> Iterator[str]:
    """In the order in which the compiler tries them."""
    for option in _FOLDER_FLAGS:
        for flag, following in pairwise((*flags, "")):
            if flag.startswith(option):
                yield flag.removeprefix(option) or following
