"""Following one variable through a function's body."""

from collections.abc import Callable, Mapping

from tree_sitter import Node

from grader.languages.c.scaffold.reading.constants import value_of
from grader.languages.c.scaffold.reading.facts import Facts, ParameterUse
from grader.languages.c.scaffold.reading.mentions import (
    LOOPS,
    Access,
    access_at,
    ancestors,
    field_text,
    library_use,
    names_in,
)
from grader.languages.c.syntax import declared_name, text_of, walk

_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_NUMBER_ROLES = {
    **dict.fromkeys(("/", "%", "/=", "%="), ("dividend", "divisor")),
    **dict.fromkeys(("<<", ">>", "<<=", ">>="), ("bits", "shift")),
    **dict.fromkeys(("&", "|", "^", "&=", "|=", "^="), ("bits", "bits")),
}


class Body:
    """A function's body, with what is needed to judge the mentions in it."""

    def __init__(
        self,
        definition: Node,
        parameters: list[str],
        constants: Mapping[str, int],
        facts_of: Callable[[str], Facts | None],
    ) -> None:
        self.nodes = list(walk(definition.child_by_field_name("body") or definition))
        self.parameters = parameters
        self._constants = constants
        self._facts_of = facts_of
        self._pointers = {
            declared_name(node) for node in walk(definition) if node.type == "pointer_declarator"
        }
        self.locals = {
            declared_name(declarator)
            for node in self.nodes
            if node.type == "declaration"
            for declarator in node.children_by_field_name("declarator")
        }

    def values_given_to(self, name: str) -> list[Node]:
        values = []
        for node in self.nodes:
            if node.type == "init_declarator" and declared_name(node) == name:
                values.append(node.child_by_field_name("value"))
            elif node.type == "assignment_expression" and field_text(node, "left") == name:
                values.append(node.child_by_field_name("right"))
        return [value for value in values if value is not None]

    def use_of(self, name: str) -> ParameterUse:
        use = ParameterUse()
        # Local pointers that lead into the variable, with how deep they start.
        aliases = {name: 0}
        for mention in self._mentions():
            if text_of(mention) in aliases:
                self._note_pointer(use, access_at(mention), aliases[text_of(mention)], aliases)
            if text_of(mention) == name:
                self._note_number(use, mention)
        return use

    def _mentions(self) -> list[Node]:
        def moment(mention: Node) -> int:
            # The target of an assignment is written after its value is read.
            target = access_at(mention).node
            parent = target.parent
            assigns = parent is not None and parent.type == "assignment_expression"
            if assigns and parent is not None and parent.named_children[0] == target:
                return parent.end_byte
            return mention.start_byte

        return sorted((node for node in self.nodes if node.type == "identifier"), key=moment)

    def _note_pointer(
        self, use: ParameterUse, access: Access, start: int, aliases: dict[str, int]
    ) -> None:
        node, parent, depth = access.node, access.node.parent, access.depth + start
        if parent is None or parent.type in ("sizeof_expression", "pointer_declarator"):
            return
        if start == 0:
            use.walks |= access.moves or (access.depth == 0 and bool(access.indexes))
            inner = ParameterUse(bounds=use.inner_bounds)
            for dimension, index in zip((use, inner), access.indexes, strict=False):
                # `items + 1` steps along, and says nothing of how far.
                if access.depth > 0 or names_in(index):
                    self._note_index(dimension, index)
        assigned = parent.type in ("assignment_expression", "init_declarator")
        is_target = assigned and parent.named_children[0] == node
        operator = field_text(parent, "operator")
        if is_target or parent.type == "update_expression":
            if access.depth > 0:
                if operator != "=":
                    use.tallies |= any(map(_depends_on_data, access.indexes))
                    _note_read(use)
                self._note_write(use, node)
                use.written_at.update(*map(names_in, access.indexes))
            use.walks |= depth == 0 and operator in ("+=", "-=")
        elif parent.type == "argument_list":
            self._note_argument(use, parent, node, depth, aliases)
        else:
            if assigned:
                self._note_copy(use, parent, depth, aliases)
            use.returned |= parent.type == "return_statement" and access.depth == 0
            if node.type == "identifier" and len(aliases) == 1 and not (use.reads or use.writes):
                in_loop = any(up.type in LOOPS for up in ancestors(node))
                use.checks_null |= self._is_tested_for_zero(node) and not in_loop
            if access.depth > 0:
                _note_read(use)
                use.scans |= self._is_tested_for_zero(node)

    def _note_copy(
        self, use: ParameterUse, assignment: Node, depth: int, aliases: dict[str, int]
    ) -> None:
        target = assignment.named_children[0]
        name = declared_name(target) if assignment.type == "init_declarator" else text_of(target)
        if name in self._pointers:
            aliases.setdefault(name, depth)
        elif depth == 0 and name not in self.locals:
            use.kept = True

    def _is_tested_for_zero(self, node: Node) -> bool:
        parent = node.parent
        operator = field_text(parent, "operator")
        if parent is not None and operator in ("==", "!="):
            return any(value_of(side, self._constants) == 0 for side in parent.named_children)
        tests = ("parenthesized_expression", "condition_clause", "for_statement")
        return operator in ("!", "&&", "||") or (parent is not None and parent.type in tests)

    def _note_write(self, use: ParameterUse, node: Node) -> None:
        if not use.writes:
            conditional = any(
                up.type in ("if_statement", "case_statement") for up in ancestors(node)
            )
            use.always_writes = not conditional and not any(
                other.type == "return_statement" and other.end_byte < node.start_byte
                for other in self.nodes
            )
        use.writes = True

    def _note_argument(
        self, use: ParameterUse, arguments: Node, node: Node, depth: int, aliases: dict[str, int]
    ) -> None:
        call, given = arguments.parent, arguments.named_children
        callee, position = field_text(call, "function").removeprefix("std::"), given.index(node)
        theirs = self._callee_use(callee, position)
        if theirs is None:
            theirs = library_use(callee, position)
            if callee.startswith(("mem", "qsort", "bsearch", "strn", "snprintf")) and depth == 0:
                use.bounds += [n for n in names_in(arguments) if n in self.parameters]
        elif depth == 0:
            use.bounds += self._passed_as(callee, theirs.bounds, given)
            use.inner_bounds += self._passed_as(callee, theirs.inner_bounds, given)
            use.indexed_by += self._passed_as(callee, theirs.indexed_by, given)
        if theirs.reads_first or (depth > 0 and not theirs.writes):
            _note_read(use)
        if theirs.writes or (theirs.frees and depth > 0):
            self._note_write(use, node)
        use.reads |= theirs.reads
        use.scans |= theirs.scans
        if depth == 0:
            use.frees |= theirs.frees
            use.kept |= theirs.kept
            use.walks |= theirs.walks
            use.tallies |= theirs.tallies
            use.reach = max(use.reach, theirs.reach)
        if theirs.returned and call is not None:
            self._note_pointer(use, access_at(call), depth, aliases)

    def _callee_use(self, callee: str, position: int) -> ParameterUse | None:
        facts = self._facts_of(callee)
        uses = list(facts.uses.values()) if facts else []
        return uses[position] if position < len(uses) else None

    def _passed_as(self, callee: str, theirs: list[str], given: list[Node]) -> list[str]:
        facts = self._facts_of(callee)
        passed = dict(zip(facts.uses if facts else (), given, strict=False))
        return [n for name in theirs for n in names_in(passed.get(name)) if n in self.parameters]

    def _note_index(self, use: ParameterUse, index: Node) -> None:
        if (constant := value_of(index, self._constants)) is not None:
            use.reach = max(use.reach, constant + 1)
            use.walks |= constant > 0
            return
        use.walks = True
        if text_of(index) in self.parameters:
            use.indexed_by.append(text_of(index))
            return
        if _depends_on_data(index):
            return
        is_grid = "*" in text_of(index) and len(set(names_in(index))) >= 3
        for name in names_in(index):
            if name in self.parameters and is_grid:
                use.stride = name
            elif name in self.parameters:
                use.bounds.append(name)
            else:
                self._note_limits(use, name)

    def _note_limits(self, use: ParameterUse, counter: str) -> None:
        limits = self.values_given_to(counter)
        for node in self.nodes:
            operator = field_text(node, "operator")
            if operator in _COMPARISONS and counter in names_in(node.named_children[0]):
                limits.append(node.named_children[-1])
                constant = value_of(limits[-1], self._constants)
                if constant is not None and operator in ("<", "<="):
                    use.reach = max(use.reach, constant + (operator == "<="))
        use.bounds += [n for limit in limits for n in names_in(limit) if n in self.parameters]

    def _note_number(self, use: ParameterUse, mention: Node) -> None:
        node = mention
        for parent in ancestors(mention):
            operator = field_text(parent, "operator")
            if parent.type == "update_expression" and node == mention:
                use.roles.add("stepped")
            elif parent.type in LOOPS and node != parent.child_by_field_name("body"):
                use.roles.add("loop")
            elif parent.type == "argument_list":
                callee = field_text(parent.parent, "function")
                if theirs := self._callee_use(callee, parent.named_children.index(node)):
                    use.roles |= theirs.roles
            elif operator in _NUMBER_ROLES and len(parent.named_children) == 2:
                use.roles.add(_NUMBER_ROLES[operator][parent.named_children.index(node)])
            if parent.type.endswith("statement"):
                return
            node = parent


def _depends_on_data(index: Node) -> bool:
    return any(n.type in ("subscript_expression", "pointer_expression") for n in walk(index))


def _note_read(use: ParameterUse) -> None:
    use.reads_first |= not use.writes
    use.reads = True
