"""Pointing at lines of Python."""

import re

from grader.languages.listing import Listing
from grader.languages.python.lexer import code_of
from grader.languages.python.outline import blocks
from grader.records.outcome import Finding


class PythonListing(Listing):
    def own_name(self, path: str) -> str | None:
        return None if re.search(r"/lib(64)?/python3|-packages/", path) else super().own_name(path)

    def at_definition(self, finding: Finding, function: str) -> Finding:
        """Of two definitions, the later one counts. A missing method is put at its class."""
        for wanted in (function, function.rpartition(".")[0]):
            for name, text in self.sources.items():
                if lines := [each.first_line for _, each in blocks(text) if each.name == wanted]:
                    return self.at(finding, name, lines[-1])
        return finding

    def at_call(self, finding: Finding, function: str) -> Finding:
        call = re.compile(rf"(?<!def )\b{re.escape(function.rpartition('.')[2])}\s*\(")
        for name, text in self.sources.items():
            if match := call.search(code_of(text)):
                return self.at(finding, name, text.count("\n", 0, match.start()) + 1)
        return finding
