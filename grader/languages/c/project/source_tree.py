"""The course's files with a submission's among them, and which of them each unit reads."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache

from grader.assignment.suffixes import UNIT_SUFFIXES, is_header
from grader.languages.c.project.plan import Unit

_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*(?:["<]([^">\n]+)[">]|[A-Z_])')


class SourceTree:
    """A compiler is given only the files that its unit may include.

    So a unit that includes nothing of the student's is the same for all submissions, and a
    student's unit cannot include a test.
    """

    def __init__(self, course: Mapping[str, bytes], submitted: Mapping[str, bytes]) -> None:
        self.files = {**course, **submitted}
        self.submitted: Collection[str] = submitted.keys()
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in self.files:
            self._by_name[posixpath.basename(path)].append(path)

    def read_by(self, unit: Unit) -> dict[str, bytes]:
        """Too many rather than too few: `#if` is not followed, and folders are not told apart."""
        forced = (
            unit.flags[at + 1] for at, f in enumerate(unit.flags) if f in ("-include", "-imacros")
        )
        pending = [unit.source, *(path for name in forced for path in self._named(name))]
        found: dict[str, bytes] = {}
        while pending:
            path = pending.pop()
            if path in found or path not in self.files:
                continue
            found[path] = self.files[path]
            for name in included_names(found[path]):
                targets = self._named(name) if name else list(filter(is_header, self.files))
                pending += [each for each in targets if self._may_include(path, each)]
        return dict(sorted(found.items()))

    def is_shared(self, unit: Unit) -> bool:
        return not any(path in self.submitted for path in self.read_by(unit))

    def _named(self, name: str) -> list[str]:
        return self._by_name.get(posixpath.basename(name), [])

    def _may_include(self, path: str, other: str) -> bool:
        is_courses_unit = other not in self.submitted and other.endswith(UNIT_SUFFIXES)
        return not (is_courses_unit and path in self.submitted)


@lru_cache(maxsize=256)
def included_names(content: bytes) -> tuple[str, ...]:
    """An empty name stands for one that a macro supplies."""
    return tuple(name.decode(errors="replace") for name in _INCLUDE.findall(content))
