"""Pointing at lines of C and C++."""

import re

from grader.languages.c.lexer import COMMENTS_AND_LITERALS, blanked
from grader.languages.listing import Listing
from grader.records.outcome import Finding


class CListing(Listing):
    def own_name(self, path: str) -> str | None:
        return None if path.startswith("/usr/") or "_include/" in path else super().own_name(path)

    def at_first(self, finding: Finding, pattern: str) -> Finding:
        """The finding at the first match outside comments and literals."""
        for name, text in self.sources.items():
            if match := re.search(pattern, blanked(text, COMMENTS_AND_LITERALS)):
                return self.at(finding, name, text.count("\n", 0, match.start()) + 1)
        return finding

    def at_definition(self, finding: Finding, function: str) -> Finding:
        return self.at_first(finding, rf"\b{re.escape(function)}\s*\([^;{{}}()]*\)\s*\{{")

    def at_call(self, finding: Finding, function: str) -> Finding:
        """A call is inside braces and, unlike a declaration, follows no type."""
        own = re.escape(function.partition("(")[0].rpartition("::")[2])
        for name, text in self.sources.items():
            code = blanked(text, COMMENTS_AND_LITERALS)
            for match in re.finditer(rf"(?:\b(\w+)\s+)?\b({own})\s*\(", code):
                before = code[: match.start(2)]
                if match[1] in (None, "return", "else", "do") and before.count("{") > before.count(
                    "}"
                ):
                    return self.at(finding, name, before.count("\n") + 1)
        return finding
