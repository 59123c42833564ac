"""Cutting hidden tests out of a course's Python files, for a student kit."""

import ast
from collections.abc import Mapping, Sequence

from grader.errors import AssignmentError
from grader.languages.python.syntax import functions_in, tree_of
from grader.languages.suites import ListedTest


def without_tests(
    files: Mapping[str, bytes], framework: str, hidden: Sequence[ListedTest]
) -> dict[str, bytes]:
    """Each test goes with its decorators and the comment above it. Helpers and data stay."""
    cut = dict(files)
    # From the bottom, so that the lines of the others keep their numbers.
    for file, line in sorted({(test.file, test.line) for test in hidden}, reverse=True):
        if not file.endswith(".py"):
            cut[file] = b""
            continue
        lines = cut.get(file, b"").decode("utf-8-sig", "surrogateescape").split("\n")
        tree = tree_of("\n".join(lines)) or ast.Pass()
        spans = {
            min(each.lineno for each in (node, *node.decorator_list)): node
            for _, node in functions_in(tree)
        }
        if line not in spans:
            raise AssignmentError(
                f"A hidden test cannot be cut out of {file}, so a kit would give it away. Make it "
                "visible, or write it as a function of its own."
            )
        start, node = line - 1, spans[line]
        while start and lines[start - 1].lstrip().startswith("#"):
            start -= 1
        margin = lines[node.lineno - 1][: node.col_offset]
        lines[start : node.end_lineno] = [f"{margin}pass"] * bool(margin)
        cut[file] = "\n".join(lines).encode(errors="surrogateescape")
    return cut
