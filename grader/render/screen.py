"""Laying lines out on a terminal of any width, colour depth and encoding."""

import re
from collections.abc import Iterable

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from grader.basics.text import clip, printable
from grader.render.lines import LABEL_WIDTH, Line
from grader.render.workflow_commands import defused

MIN_WIDTH, MAX_WIDTH = 40, 100
MAX_PARAGRAPH = 6000
STYLES = {
    "strong": "bold",
    "quiet": "dim",
    "good": "green",
    "bad": "red",
    "warn": "yellow",
    "info": "cyan",
    "command": "cyan",
    "pointer": "bold red",
}
# An option and all up to the next one. Quoted text is passed over, so it is never broken.
_OPTION_GROUP = re.compile(r"""(?:'[^']*'|"[^"]*"|(?! --).)+""", re.DOTALL)


class Screen:
    """Gathers rows, and prints them at once. No text is ever read as markup."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._rows: list[Text] = []
        self.width = max(MIN_WIDTH, min(console.width, MAX_WIDTH))

    def can_show(self, text: str) -> bool:
        return self.showable(text) == text

    def showable(self, text: str) -> str:
        encoding = self._console.encoding
        return printable(text).encode(encoding, "backslashreplace").decode(encoding)

    def gap(self) -> None:
        if self._rows and self._rows[-1].plain:
            self._rows.append(Text())

    def say(self, *spans: tuple[str, str], indent: int = 0, hang: int = 0) -> None:
        """A paragraph of (text, style) spans, indented past its first `hang` characters."""
        text = Text.assemble(*((self._fitted(words), style) for words, style in spans))
        self._wrap(Text.assemble(" " * indent, text[:hang]), text[hang:], indent + hang)

    def lines(self, lines: Iterable[Line], indent: int = 2) -> None:
        for line in lines:
            lead = Text(" " * indent)
            if line.label:
                lead.append(line.label.ljust(LABEL_WIDTH), "dim")
            text = self._fitted(line.text)
            style = STYLES.get(line.role, "")
            if line.role == "pointer":
                self._rows.append(Text.assemble(lead, (" " * cell_len(text) + "^", style)))
            elif line.role == "code":
                self._rows.append(Text.assemble(lead, text))
            elif line.role == "command":
                self._command(lead, text, style)
            else:
                self._wrap(lead, Text(text, style), len(lead))

    def flush(self) -> None:
        if self._rows and not self._rows[-1].plain:
            self._rows.pop()
        for row in self._rows:
            row.rstrip()
        # Done last, because wrapping decides what opens a row.
        rows = [row if defused(row.plain) == row.plain else _defuse(row) for row in self._rows]
        self._console.print(Text("\n").join(rows), soft_wrap=True)
        self._rows = []

    def _fitted(self, text: str) -> str:
        return self.showable(clip(text, MAX_PARAGRAPH)).expandtabs()

    def _wrap(self, lead: Text, text: Text, indent: int) -> None:
        if "\n" not in text.plain and len(lead) + text.cell_len <= self.width:
            self._rows.append(Text.assemble(lead, text))
            return
        for row in text.wrap(self._console, self.width - indent, overflow="fold"):
            self._rows.append(Text.assemble(lead, row))
            lead = Text(" " * indent)

    def _command(self, lead: Text, command: str, style: str) -> None:
        """Broken only where a shell would join it again, so that it can be pasted."""
        rows: list[str] = []
        for group in _OPTION_GROUP.findall(command):
            if rows and len(lead) + cell_len(f"{rows[-1]} {group} \\") <= self.width:
                rows[-1] += f" {group}"
            else:
                rows.append(f"  {group}" if rows else group)
        for number, row in enumerate(rows, 1):
            ending = " \\" if number < len(rows) else ""
            self._rows.append(Text.assemble(lead, (row + ending, style)))
            lead = Text(" " * len(lead))


def _defuse(row: Text) -> Text:
    return Text(defused(row.plain))
