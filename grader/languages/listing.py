"""The student's files, for pointing at their lines."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace

from grader.basics.text import clip, printable
from grader.records.outcome import Finding


class Listing(ABC):
    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources = sources

    def own_name(self, path: str) -> str | None:
        """The student's file that a tool's path stands for, if any."""
        return next((name for name in self.sources if f"/{path}".endswith(f"/{name}")), None)

    def at(self, finding: Finding, path: str, line: int) -> Finding:
        """The finding at this line, or as it is if that line is not the student's."""
        name = self.own_name(path)
        lines = self.sources[name].split("\n") if name else []
        if not 1 <= line <= len(lines):
            return finding
        text = clip(printable(lines[line - 1].strip()), 200)
        return replace(finding, file=name, line=line, source_line=text)

    @abstractmethod
    def at_definition(self, finding: Finding, function: str) -> Finding:
        """The finding at the heading of this function, or as it is if there is none."""

    def at_call(self, finding: Finding, function: str) -> Finding:
        """The finding at the first call of this function, or as it is if that is not known."""
        return finding
