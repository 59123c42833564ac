"""Small changes to Python source: the mistakes of mutants, and the trials that may mend one."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from grader.languages.python.syntax import Function, tree_of
from grader.languages.source_records import Mutant
from grader.languages.trial_edits import EditKind

_COMPARISONS = {
    ast.Lt: ("<=", ">"),
    ast.LtE: ("<", ">="),
    ast.Gt: (">=", "<"),
    ast.GtE: (">", "<="),
    ast.Eq: ("!=", "<=", ">="),
    ast.NotEq: ("==",),
    ast.In: ("not in",),
    ast.NotIn: ("in",),
    ast.Is: ("is not", "=="),
    ast.IsNot: ("is", "!="),
}
_OPERATORS = {
    ast.Add: ("-", "*"),
    ast.Sub: ("+",),
    ast.Mult: ("+", "**"),
    ast.Div: ("//", "*"),
    ast.FloorDiv: ("/", "%"),
    ast.Mod: ("//",),
    ast.Pow: ("*",),
    ast.BitXor: ("**",),
    ast.And: ("or",),
    ast.Or: ("and",),
}
_TWINS = {"min": "max", "max": "min", "any": "all", "all": "any"}


@dataclass(frozen=True)
class Edit:
    kind: EditKind
    # Offsets in the file's UTF-8.
    start: int
    end: int
    replacement: str
    # Whether it is a likely slip, and not only a possible mend.
    is_mutation: bool = True


def mutants_of(file: str, text: str, *, spare_main: bool = False) -> list[Mutant]:
    edits = (edit for edit in edits_of(text, spare_main=spare_main) if edit.is_mutation)
    return list({m.text: m for m in (applied(file, text, edit) for edit in edits)}.values())


def applied(file: str, text: str, edit: Edit) -> Mutant:
    source = text.encode()
    head, tail = source[: edit.start].decode(), source[edit.end :].decode()
    replaced = source[edit.start : edit.end].decode()
    line_start, line_end = head.rpartition("\n")[2], tail.partition("\n")[0]
    return Mutant(
        file=file,
        kind=edit.kind,
        text=head + edit.replacement + tail,
        line=head.count("\n") + 1,
        before=tuple((line_start + replaced + line_end).split("\n")),
        after=tuple((line_start + edit.replacement + line_end).split("\n")),
    )


def edits_of(text: str, *, spare_main: bool = False) -> list[Edit]:
    """In the order of their places. `spare_main` leaves out what runs only as a program."""
    if (tree := tree_of(text)) is None:
        return []
    kept = [n for n in tree.body if not (spare_main and "__main__" in ast.dump(_test_of(n)))]
    finder = _Finder(text)
    return sorted((e for node in kept for e in finder.under(node, node)), key=lambda e: e.start)


def _test_of(node: ast.stmt) -> ast.AST:
    return node.test if isinstance(node, ast.If) else ast.Pass()


class _Finder:
    def __init__(self, text: str) -> None:
        self._source = text.encode()
        self._starts = [0]
        for line in self._source.split(b"\n"):
            self._starts.append(self._starts[-1] + len(line) + 1)

    def under(self, top: ast.AST, scope: ast.AST) -> Iterator[Edit]:
        pending = [(top, scope)]
        while pending:
            node, scope = pending.pop()
            # Before Python 3.12, the parts of an f-string have no places of their own.
            if isinstance(node, ast.JoinedStr | ast.Assert | ast.arg | ast.Raise | ast.pattern):
                continue
            yield from self._at(node, scope)
            scope = node if isinstance(node, Function) else scope
            skipped = (getattr(node, "returns", None), getattr(node, "annotation", None))
            pending += [(each, scope) for each in ast.iter_child_nodes(node) if each not in skipped]

    def _at(self, node: ast.AST, scope: ast.AST) -> Iterator[Edit]:
        match node:
            case ast.Compare(left, ops, rights):
                for before, op, after in zip([left, *rights], ops, rights, strict=False):
                    yield from self._between(before, after, _COMPARISONS[type(op)])
            case ast.BinOp(left, op, right):
                yield from self._between(left, right, _OPERATORS.get(type(op), ()))
            case ast.BoolOp(op, [left, right, *_]):
                yield from self._between(left, right, _OPERATORS[type(op)])
            case ast.AugAssign(left, op, right):
                others = (*(f"{each}=" for each in _OPERATORS.get(type(op), ())[:1]), "=")
                yield from self._between(left, right, others)
            case ast.UnaryOp(ast.Not() | ast.USub(), operand):
                yield self._whole("operator", node, f"({self._text(operand)})")
            case ast.Constant(bool(truth)):
                yield self._whole("constant", node, str(not truth))
            case ast.Constant(int(number)):
                yield self._whole("constant", node, str(number + 1))
                yield self._whole(
                    "constant", node, f"({number - 1})" if not number else str(number - 1)
                )
            case ast.Name(name, ast.Load()) if name in _TWINS:
                yield self._whole("operator", node, _TWINS[name])
            case ast.Name(name, ast.Load()) if name in (variables := _variables(scope)):
                for other in variables:
                    yield from [self._whole("variable", node, other, False)] * (other != name)
            case ast.Break() | ast.Continue():
                other = "continue" if isinstance(node, ast.Break) else "break"
                yield self._whole("structure", node, other)
        for bound in _bounds(node):
            for sign in "+-":
                yield self._whole("bound", bound, f"({self._text(bound)}) {sign} 1", False)
        yield from self._on_statement(node)

    def _on_statement(self, node: ast.AST) -> Iterator[Edit]:
        if not isinstance(node, ast.stmt):
            return
        is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
        if node.lineno == node.end_lineno:
            if is_call or isinstance(node, ast.AugAssign | ast.Break | ast.Continue):
                yield self._whole("deletion", node, "pass")
            elif isinstance(node, ast.Assign | ast.Return):
                yield self._whole("deletion", node, "pass", False)
            if is_call and isinstance(node, ast.Expr):
                text = self._text(node).removeprefix("print")
                yield self._whole("structure", node, f"return {text}", False)
        if isinstance(node, ast.For | ast.While) and len(node.body) > 1:
            # The loop's last line may belong after it.
            last = node.body[-1]
            if last.lineno == last.end_lineno and last.lineno > node.body[-2].lineno:
                start = self._starts[last.lineno - 1]
                yield Edit("structure", start + node.col_offset, start + last.col_offset, "", False)

    def _between(self, left: ast.AST, right: ast.AST, others: tuple[str, ...]) -> Iterator[Edit]:
        start, end = self._span(left)[1], self._span(right)[0]
        gap = self._source[start:end]
        operator = gap.strip(b"()\\ \t\n")
        if b"#" not in gap and b"\n" not in operator:
            start += gap.index(operator)
            for number, other in enumerate(others):
                is_bound = other[0] in "<>" and other[0] == chr(operator[0])
                kind: EditKind = "bound" if is_bound else "operator"
                yield Edit(kind, start, start + len(operator), other, not number)

    def _whole(self, kind: EditKind, node: ast.AST, text: str, is_mutation: bool = True) -> Edit:
        return Edit(kind, *self._span(node), text, is_mutation)

    def _text(self, node: ast.AST) -> str:
        return self._source[slice(*self._span(node))].decode()

    def _span(self, node: ast.AST) -> tuple[int, int]:
        assert isinstance(node, ast.expr | ast.stmt)
        end = self._starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)
        return self._starts[node.lineno - 1] + node.col_offset, end


def _bounds(node: ast.AST) -> list[ast.expr]:
    """The expressions in it that are often one off. A number has edits of its own."""
    found: list[ast.expr | None] = []
    match node:
        case ast.Call(ast.Name("range"), arguments):
            found = list(arguments[:2])
        case ast.Subscript(_, ast.Slice(lower, upper)):
            found = [lower, upper]
        case ast.Subscript(_, ast.Name() | ast.Call() as index) | ast.Return(
            ast.Name() | ast.Call() as index
        ):
            found = [index]
    return [each for each in found if each and not isinstance(each, ast.Constant | ast.Starred)]


def _variables(scope: ast.AST) -> list[str]:
    nodes = list(ast.walk(scope))
    stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return list(dict.fromkeys([*(n.arg for n in nodes if isinstance(n, ast.arg)), *stored]))[:8]
