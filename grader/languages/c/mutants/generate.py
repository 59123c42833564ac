"""Every copy of a source file that differs from it by one small mistake."""

from collections.abc import Iterator

from tree_sitter import Node

from grader.languages.c.mutants.edits import Edit, edits_at, is_named_constant
from grader.languages.c.syntax import declared_name, parse, text_of, walk
from grader.languages.source_records import Mutant

_NOT_BEHAVIOUR = {"preproc_include", "preproc_call", "static_assert_declaration", "comment"}


def mutants_of(file: str, text: str, *, spare_main: bool = False) -> list[Mutant]:
    """In the order of their lines. `spare_main` is for a `main` that no case runs."""
    nodes = list(_mutable_nodes(parse(file, text), spare_main))
    constants = list(dict.fromkeys(text_of(node) for node in nodes if is_named_constant(node)))
    edits = [edit for node in nodes for edit in edits_at(node, constants)]
    by_text: dict[str, Mutant] = {}
    for edit in sorted(edits, key=lambda edit: edit.start_byte):
        mutant = _apply(file, text, edit)
        if mutant.text != text:
            by_text.setdefault(mutant.text, mutant)
    return list(by_text.values())


def _mutable_nodes(root: Node, spare_main: bool) -> Iterator[Node]:
    def is_spared(node: Node) -> bool:
        if node.type == "function_definition":
            return spare_main and declared_name(node) == "main"
        # An assertion that holds can be weakened at will.
        if node.type == "expression_statement":
            return text_of(node).split("(")[0].strip() in ("assert", "_Static_assert")
        return node.type in _NOT_BEHAVIOUR

    return walk(root, skip=is_spared)


def _apply(file: str, text: str, edit: Edit) -> Mutant:
    source = text.encode()
    head, tail = source[: edit.start_byte].decode(), source[edit.end_byte :].decode()
    replaced = source[edit.start_byte : edit.end_byte].decode()
    # Later lines keep their numbers, which `assert` compiles into the code.
    padding = "\n" * (replaced.count("\n") - edit.replacement.count("\n"))
    line_start, line_end = head.rpartition("\n")[2], tail.partition("\n")[0]
    return Mutant(
        file=file,
        kind=edit.kind,
        text=head + edit.replacement + padding + tail,
        line=head.count("\n") + 1,
        before=tuple((line_start + replaced + line_end).split("\n")),
        after=tuple((line_start + edit.replacement + line_end).split("\n")),
    )
