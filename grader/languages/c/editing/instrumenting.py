"""A source file rewritten to hold its edits, each behind a switch. See runtime/trial.h.

Each edit is a whole copy of its expression or statement, so it means just what the edited text
would. The copy stands under a file name of its own, so that a compiler's error tells which it is.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from tree_sitter import Node

from grader.assignment.suffixes import is_cpp
from grader.basics.text import clip
from grader.languages.c.editing.changes import (
    LOOPS,
    Change,
    Splice,
    first_in,
    part,
    splice,
    spliced,
)
from grader.languages.c.editing.checks import Check, checked
from grader.languages.c.editing.expression_edits import expression_changes, value_changes
from grader.languages.c.editing.structure_edits import loop_guards, rearrangements
from grader.languages.c.editing.variables import Scope, Variable, declared_in
from grader.languages.c.lexer import blanked
from grader.languages.c.syntax import inner_declarator, parse, text_of
from grader.languages.tracing import Line
from grader.languages.trial_edits import TrialEdit

MAX_SITES = 8191
MAX_EDITED_BYTES = 400
MAX_NESTING = 60
WATCHED = -1
_JUMPS = {"break_statement": "continue;", "continue_statement": "break;"}
# The number of an edit, or WATCHED, and the text that then runs.
Arms = list[tuple[int, str]]


@dataclass
class Inventory:
    """What a submission's files hold, by number. Sites and edits count from 1."""

    sites: list[Line] = field(default_factory=list)
    edits: list[TrialEdit] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)


@dataclass(frozen=True)
class _Site:
    number: int
    arms: Arms
    # The splices that put the site in place, given its labelled arms.
    written: Callable[[Arms], Iterable[Splice]]


class InstrumentedFile:
    def __init__(self, name: str, text: str, inventory: Inventory) -> None:
        self._name = name
        self._inventory = inventory
        code = blanked(text)
        self._source = code.encode(errors="replace")
        self._sites: list[_Site] = []
        self._top(parse(name, code), {})

    def text(self, edits: Collection[int], refused: Collection[str]) -> bytes:
        """With these edits, and without the labels that the compiler has refused."""
        splices: list[Splice] = []
        for site in self._sites:
            own = f"_site{site.number}_"
            labels = [f"_edit{n}_" if n != WATCHED else f"_check{own}" for n, _ in site.arms]
            arms = [
                (number, f'\n#line 1 "{label}"\n{text}\n#line 1 "{own}"\n')
                for label, (number, text) in zip(labels, site.arms, strict=True)
                if (number in edits or number == WATCHED) and label not in refused
            ]
            if own not in refused:
                splices += [
                    (start, end, f'\n#line 1 "{own}"\n{text}\n#line 1 "_kept"\n')
                    for start, end, text in site.written(arms)
                ]
        return spliced(self._source, 0, len(self._source), splices).encode()

    def _top(self, parent: Node, scope: dict[str, Variable]) -> None:
        for node in parent.named_children:
            if node.type == "declaration":
                scope |= {variable.name: variable for variable in declared_in(node)}
            if node.type != "function_definition":
                if not node.type.endswith(("_expression", "_statement")):
                    self._top(node, scope)
            elif (body := part(node, "body")) and b"constexpr" not in self._heading(node, body):
                declarator = part(node, "declarator")
                while declarator and declarator.type != "function_declarator":
                    declarator = inner_declarator(declarator)
                listed = part(declarator, "parameters")
                given = [
                    v for p in (listed.named_children if listed else ()) for v in declared_in(p)
                ]
                self._statement(body, scope | {each.name: each for each in given}, 0)

    def _heading(self, function: Node, body: Node) -> bytes:
        return self._source[function.start_byte : body.start_byte]

    def _statement(self, node: Node, scope: dict[str, Variable], depth: int) -> None:
        if depth > MAX_NESTING or len(self._inventory.sites) > MAX_SITES - 100:
            return
        if node.type == "declaration":
            self._declaration(node, scope)
        elif node.type in ("expression_statement", "return_statement", *_JUMPS):
            self._simple(node, scope)
        elif node.type in ("if_statement", "switch_statement", *LOOPS):
            self._compound(node, dict(scope), depth)
        elif node.type.endswith(("_statement", "_clause")) or node.type.startswith("preproc_"):
            inner = dict(scope) if node.type == "compound_statement" else scope
            for child in node.named_children:
                if node.type == "compound_statement" and not child.has_error:
                    self._rearranged(child, inner)
                self._statement(child, inner, depth + 1)

    def _compound(self, node: Node, scope: dict[str, Variable], depth: int) -> None:
        for name in ("initializer", "update"):
            if (clause := part(node, name)) and clause.type == "declaration":
                self._declaration(clause, scope)
            elif clause and clause.type.endswith("_expression"):
                self._expression(clause, scope, "", "{};", "", is_condition=False)
        if node.type == "for_range_loop":
            scope |= {variable.name: variable for variable in declared_in(node)}
        condition = part(node, "condition")
        if condition and node.type != "for_statement":
            condition = condition.named_child(0) if condition.named_child_count == 1 else None
        if (
            condition
            and condition.type != "declaration"
            and b"constexpr" not in self._heading(node, condition)
        ):
            is_test = node.type != "switch_statement"
            kept = "int" if is_test else "long long"
            form = "grader_value = ({}) ? 1 : 0;" if is_test else "grader_value = (long long)({});"
            result = "" if is_test else f"(__typeof__({text_of(condition)}))"
            site = self._expression(
                condition, scope, f"{kept} grader_value;", form, f"{result}grader_value;", is_test
            )
            if site and node.type in LOOPS:
                self._mark_loop(node, site)
        elif not condition and node.type == "for_statement":
            self._unconditional_loop(node)
        for name in ("consequence", "alternative", "body"):
            if inner := part(node, name):
                self._statement(inner, dict(scope), depth + 1)

    def _mark_loop(self, loop: Node, site: int) -> None:
        # Not a block, so that an `else` after the loop finds the same `if`.
        start = loop.start_byte
        text = f"switch (grader_trial_loop({site}), 0) default: "
        self._sites.append(_Site(site, [], lambda _: [(start, start, text)]))

    def _unconditional_loop(self, loop: Node) -> None:
        if marks := [child for child in loop.children if child.type == ";"]:
            site, at = self._new_site(loop), marks[-1].start_byte
            text = f"grader_trial_at({site}), 1"
            self._sites.append(_Site(site, [], lambda _: [(at, at, text)]))
            self._mark_loop(loop, site)

    def _expression(
        self,
        node: Node,
        scope: Scope,
        opening: str,
        form: str,
        closing: str,
        is_condition: bool,
        more: Iterable[Change] = (),
    ) -> int | None:
        """Makes it a site. `form` is the statement that evaluates a copy of it."""
        if not _is_plain(node):
            return None
        site = self._new_site(node)
        changes = [*expression_changes(node, scope, is_condition=is_condition), *more]
        arms = self._arms(node, changes) + self._checked(node, node, scope)

        def written(arms: Arms) -> list[Splice]:
            copies = [(number, form.format(text)) for number, text in arms]
            choice = _switch(site, copies, form.format(text_of(node)))
            return [splice(node, f"__extension__({{ {opening} {choice} {closing} }})")]

        self._sites.append(_Site(site, arms, written))
        return site

    def _simple(self, node: Node, scope: Scope) -> None:
        if text_of(node) == ";" or not _is_plain(node):
            return
        site, value, text = self._new_site(node), first_in(node), text_of(node)
        changes = list(expression_changes(value, scope, is_condition=False)) if value else []
        if node.type == "return_statement":
            changes += value_changes(value, scope)
        if node.type != "return_statement" or not _ends_a_function(node):
            changes.append(Change("deletion", (splice(node, ";"),)))
        if node.type in _JUMPS and _is_in_loop(node):
            changes.append(Change("structure", (splice(node, _JUMPS[node.type]),)))
        elif node.type == "expression_statement" and _may_leave_loop(node):
            changes.append(Change("structure", (splice(node, f"{{ {text} break; }}"),)))
        arms = self._arms(node, changes) + (self._checked(node, value, scope) if value else [])
        prints = node.type == "expression_statement" and ("(" in text or "<<" in text)

        def written(arms: Arms) -> list[Splice]:
            # A `switch` would catch the `break` that is meant for the student's loop.
            jumps = [arm for arm in arms if "break;" in arm[1] or node.type in _JUMPS]
            tests = "".join(f"if (grader_edit == {n}) {{ {arm} }} else " for n, arm in jumps)
            others = [arm for arm in arms if arm not in jumps]
            rest = _switch("grader_edit", others, text) if others else text
            after = f"grader_trial_after({site});" * prints
            at = f"int grader_edit = grader_trial_at({site});"
            return [splice(node, f"{{ {at} {tests}{rest} {after} }}")]

        self._sites.append(_Site(site, arms, written))

    def _declaration(self, node: Node, scope: dict[str, Variable]) -> None:
        words = {text_of(each) for each in node.named_children}
        is_fixed = bool(words & {"static", "extern", "constexpr", "auto", "register"})
        # In C++ a constant may give the length of an array.
        is_fixed |= "const" in words and is_cpp(self._name) and "(" not in text_of(node)
        variables = list(declared_in(node, is_local=True))
        values = {
            text_of(part(each, "declarator")): part(each, "value")
            for each in node.children_by_field_name("declarator")
        }
        for variable in variables:
            value = values.get(variable.name)
            if value and variable.kind.is_number and not is_fixed and "_list" not in value.type:
                kept = f"__typeof__({variable.name} + 0) grader_value;"
                more = value_changes(value, scope)
                self._expression(
                    value, scope, kept, "grader_value = ({});", "grader_value;", False, more
                )
            scope.pop(variable.name, None)
            scope[variable.name] = variable
        in_block = node.parent is not None and node.parent.type == "compound_statement"
        if variables and in_block and not node.has_error:
            self._after_declaration(node, [] if is_fixed else variables)

    def _after_declaration(self, node: Node, variables: list[Variable]) -> None:
        site, end, arms = self._new_site(node), node.end_byte, []
        for each in variables:
            if not each.starts_unset or each.kind.depth != each.dimensions:
                continue
            texts = [f"{each.name} = {value};" for value in "01"] * each.kind.is_number
            if each.dimensions:
                texts = [f"__builtin_memset({each.name}, 0, sizeof {each.name});"]
            for text in texts:
                change = Change("start", ((end, end, f" {text}"),))
                arms.append((self._new_edit(change, each.line), text))
        self._sites.append(
            _Site(site, arms, lambda a: [(end, end, "{" + _switch(site, a, ";") + "}")])
        )

    def _rearranged(self, node: Node, scope: Scope) -> None:
        for each in rearrangements(node, scope):
            start, end = node.start_byte, each.last.end_byte
            guards = loop_guards(list(dict.fromkeys([node, each.last])))
            text = spliced(self._source, start, end, [*each.change.splices, *guards])
            site, number = self._new_site(node), self._new_edit(each.change)

            def written(
                arms: Arms, site: int = site, start: int = start, end: int = end
            ) -> list[Splice]:
                splices: list[Splice] = []
                for number, copy in arms:
                    label = f"grader_trial_{number}"
                    jump = f"if (grader_trial_at({site}) == {number}) {{ {copy} goto {label}; }}"
                    splices += [(start, start, jump), (end, end, f"{label}:;")]
                return splices

            self._sites.append(_Site(site, [(number, text)], written))

    def _checked(self, node: Node, value: Node, scope: Scope) -> Arms:
        text = checked(self._name, self._source, value, scope, self._inventory.checks)
        if text is None:
            return []
        return [(WATCHED, spliced(self._source, *node.byte_range, [splice(value, text)]))]

    def _arms(self, node: Node, changes: Iterable[Change]) -> Arms:
        if node.end_byte - node.start_byte > MAX_EDITED_BYTES:
            return []
        copies: dict[str, Change] = {}
        for change in changes:
            copies.setdefault(spliced(self._source, *node.byte_range, change.splices), change)
        copies.pop(text_of(node), None)
        return [(self._new_edit(change), text) for text, change in copies.items()]

    def _new_site(self, node: Node) -> int:
        self._inventory.sites.append((self._name, node.start_point.row + 1))
        return len(self._inventory.sites)

    def _new_edit(self, change: Change, line: int | None = None) -> int:
        source, edits, first = self._source, self._inventory.edits, change.splices[0][0]
        start = source.rfind(b"\n", 0, min(change.splices)[0]) + 1
        end = source.find(b"\n", max(change.splices)[1])
        after = spliced(source, start, len(source) if end < 0 else end, change.splices)
        place = (self._name, line or source.count(b"\n", 0, first) + 1)
        shown = clip(" ".join(after.split()).replace("__builtin_", ""), MAX_EDITED_BYTES)
        edits.append(TrialEdit(len(edits) + 1, change.kind, place, shown))
        return len(edits)


def _switch(site: int | str, arms: Arms, otherwise: str) -> str:
    cases = "".join(f"case {number}: {{ {text} }} break; " for number, text in arms)
    chosen = site if isinstance(site, str) else f"grader_trial_at({site})"
    return f"switch ({chosen}) {{ {cases}default: {{ {otherwise} }} }}"


def _is_plain(node: Node) -> bool:
    return not node.has_error and b"\n#" not in b"".join((node.text or b"").split(b" "))


def _ends_a_function(statement: Node) -> bool:
    block = statement.parent
    return bool(block and block.parent and block.parent.type == "function_definition")


def _is_in_loop(node: Node | None) -> bool:
    while node is not None and node.type not in LOOPS:
        node = node.parent
    return node is not None


def _may_leave_loop(statement: Node) -> bool:
    """Whether it ends the branch of an `if` in a loop, or a case of a `switch`."""
    parent = statement.parent
    if parent is None or (statement.next_named_sibling and parent.type != "if_statement"):
        return False
    outer = parent.parent if parent.type == "compound_statement" else parent
    is_branch = outer is not None and outer.type in ("if_statement", "else_clause")
    return parent.type == "case_statement" or (is_branch and _is_in_loop(parent))
