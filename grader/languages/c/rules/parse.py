"""Walking the syntax trees of a submission to make its outline."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from tree_sitter import Node

from grader.languages.c.rules.declarators import STRUCT_NODES, declared, plain_name, type_of
from grader.languages.c.rules.outline import (
    Function,
    Mention,
    Outline,
    Struct,
    Type,
    Variable,
)
from grader.languages.c.rules.preprocess import preprocess
from grader.languages.c.syntax import parse, text_of
from grader.languages.rule_evidence import Place

_STATEMENTS: dict[str, tuple[Literal["loop", "goto", "switch"], str]] = {
    "for_statement": ("loop", "for"),
    "for_range_loop": ("loop", "for"),
    "while_statement": ("loop", "while"),
    "do_statement": ("loop", "do"),
    "goto_statement": ("goto", "goto"),
    "switch_statement": ("switch", "switch"),
}
_ALLOCATORS = ("malloc", "calloc", "realloc")
# Before `main()` at the start of a line and of a statement, and inside `const LIMIT = 9`.
_IMPLICIT_INT = re.compile(
    r"(?:\A|[;}])\s*^(?=(?!(?:if|for|while|switch|return)\b)\w+\s*\([^()]*\)\s*[{\w])"
    r"|\bconst\s+(?=\w+\s*=)",
    re.MULTILINE,
)
_LITERALS = ("string_literal", "char_literal", "number_literal")


@dataclass(frozen=True)
class _Scope:
    file: str
    function: Function | None = None
    # The struct whose body this is, unless a function lies between.
    struct: Struct | None = None

    def place(self, node: Node) -> Place:
        return Place(self.file, node.start_point[0] + 1)


def outline_of(sources: Mapping[str, str]) -> Outline:
    walker = _Walker()
    only_c = all(name.endswith((".c", ".h")) for name in sources)
    for name, text in sorted(preprocess(sources).items()):
        walker.walk(_tree(text, only_c or name.endswith(".c")), name)
    outline = walker.outline
    for alias, target in outline.aliases.items():
        struct = outline.struct_named(target.name)
        if struct is not None and target == Type(target.name) and alias not in struct.names:
            struct.names.append(alias)
    return outline


def _tree(text: str, is_c: bool) -> Node:
    """A header does not say its language, and neither grammar knows that `int` may be left out."""
    likely, unlikely = ("source.c", "source.cpp") if is_c else ("source.cpp", "source.c")
    root = parse(likely, text)
    if not root.has_error:
        return root
    explicit = _IMPLICIT_INT.sub(r"\g<0>int ", text)
    others = (parse(likely, explicit), parse(unlikely, text))
    return next((other for other in others if not other.has_error), root)


def _first_error(node: Node) -> Node:
    while not node.is_error and (child := next((c for c in node.children if c.has_error), None)):
        node = child
    return node


class _Walker:
    def __init__(self) -> None:
        self.outline = Outline()
        # Identifiers that are declared or called where they stand, and so are no mere mention.
        self._accounted_for: set[int] = set()
        self._visitors: dict[str, Callable[[Node, _Scope], _Scope | None]] = {
            **dict.fromkeys(STRUCT_NODES, self._struct),
            **dict.fromkeys(_STATEMENTS, self._statement),
            **dict.fromkeys(("declaration", "field_declaration"), self._declaration),
            "function_definition": self._function,
            "lambda_expression": self._lambda,
            "type_definition": self._typedef,
            "alias_declaration": self._alias,
            "type_parameter_declaration": self._type_parameter,
            "enumerator": self._enumerator,
            "call_expression": self._call,
            "new_expression": self._new,
            "identifier": self._identifier,
        }

    def walk(self, root: Node, file: str) -> None:
        self._accounted_for.clear()
        if root.has_error:
            self.outline.unparsed.append(_Scope(file).place(_first_error(root)))
        pending = [(root, _Scope(file))]
        while pending:
            node, scope = pending.pop()
            visitor = self._visitors.get(node.type)
            if visitor is not None:
                scope = visitor(node, scope) or scope
            if node.named_child_count:
                pending += [(child, scope) for child in reversed(node.named_children)]

    def _struct(self, node: Node, scope: _Scope) -> _Scope | None:
        if node.child_by_field_name("body") is None:
            return None
        inside = scope.function.name if scope.function else None
        struct = Struct([plain_name(node)], scope.place(node), inside)
        for clause in node.named_children:
            if clause.type == "base_class_clause":
                struct.bases += map(plain_name, clause.named_children)
        self.outline.structs.append(struct)
        return replace(scope, struct=struct)

    def _declaration(self, node: Node, scope: _Scope) -> None:
        base = type_of(node.child_by_field_name("type"))
        words = {text_of(child) for child in node.children if child.type.endswith("qualifier")}
        for declarator in node.children_by_field_name("declarator"):
            item = declared(declarator, base)
            self._account_for_name(declarator)
            # Inside a function, `vector<T> v(n);` parses as a prototype.
            if item.parameters is not None and not (scope.function and base.arguments):
                continue
            value = item.value or node.child_by_field_name("default_value")
            constant = bool(words & {"const", "constexpr"})
            if constant and value is not None:
                self.outline.constants[item.name] = text_of(value)
            role: Literal["member", "local", "global"]
            role = "member" if scope.struct else "local" if scope.function else "global"
            place = scope.place(declarator)
            variable = Variable(item.name, item.type, place, role, constant, _is_table(value))
            self.outline.variables.append(variable)
            if scope.struct is not None:
                scope.struct.members.append(variable)

    def _function(self, node: Node, scope: _Scope) -> _Scope:
        declarator = node.child_by_field_name("declarator")
        item = declared(declarator, Type(""))
        self._account_for_name(declarator)
        owner = scope.struct.name if scope.struct else item.scope
        function = Function(
            item.name,
            scope.place(declarator or node),
            self._parameters(item.parameters, scope),
            is_method=scope.struct is not None or bool(item.scope),
            called_implicitly=item.name in (owner, "main") or not item.name.isidentifier(),
        )
        # Old-style C declares the parameters between the heading and the body.
        for child in node.named_children:
            if child.type == "declaration":
                function.parameters += self._declared_parameters(child, scope)
        if node.child_by_field_name("body") is not None:
            self.outline.functions.append(function)
        return _Scope(scope.file, function)

    def _lambda(self, node: Node, scope: _Scope) -> None:
        # Its body stays part of the function around it.
        item = declared(node.child_by_field_name("declarator"), Type(""))
        parameters = self._parameters(item.parameters, scope)
        self.outline.functions.append(
            Function("lambda", scope.place(node), parameters, called_implicitly=True)
        )

    def _parameters(self, node: Node | None, scope: _Scope) -> list[Variable]:
        children = node.named_children if node is not None else []
        return [item for child in children for item in self._declared_parameters(child, scope)]

    def _declared_parameters(self, node: Node, scope: _Scope) -> list[Variable]:
        base = type_of(node.child_by_field_name("type"))
        declarators: list[Node | None] = [*node.children_by_field_name("declarator")]
        items = [declared(declarator, base) for declarator in declarators or [None]]
        for declarator in declarators:
            self._account_for_name(declarator)
        return [
            Variable(item.name, item.type, scope.place(node), "parameter")
            for item in items
            if item.type != Type("void") and node.type != "identifier"
        ]

    def _typedef(self, node: Node, scope: _Scope) -> None:
        base = type_of(node.child_by_field_name("type"))
        for declarator in node.children_by_field_name("declarator"):
            item = declared(declarator, base)
            if item.name != base.name:
                self.outline.aliases[item.name] = item.type

    def _alias(self, node: Node, scope: _Scope) -> None:
        name = text_of(node.child_by_field_name("name"))
        self.outline.aliases[name] = type_of(node.child_by_field_name("type"))

    def _type_parameter(self, node: Node, scope: _Scope) -> None:
        self.outline.type_parameters.update(map(text_of, node.named_children))

    def _enumerator(self, node: Node, scope: _Scope) -> None:
        name = text_of(node.child_by_field_name("name"))
        self.outline.constants[name] = text_of(node.child_by_field_name("value"))

    def _call(self, node: Node, scope: _Scope) -> None:
        callee = node.child_by_field_name("function")
        listed = node.child_by_field_name("arguments")
        arguments = listed.named_children if listed else []
        on_object = False
        if callee is not None and callee.type == "field_expression":
            on_object = text_of(callee.child_by_field_name("argument")) != "this"
            callee = callee.child_by_field_name("field")
        elif callee is not None:
            on_object = text_of(callee.child_by_field_name("scope")) == "std"
            self._account_for_name(callee)
        name = plain_name(callee)
        self._use(Mention("call", name, scope.place(node), len(arguments), on_object), scope)
        if name in _ALLOCATORS and listed is not None:
            self._allocation(name, listed, scope)
        elif (made := type_of(callee)).arguments and not name.endswith("_cast"):
            # As in `auto row = std::vector<T>(9)`.
            self.outline.variables.append(Variable("", made, scope.place(node), "allocation"))

    def _allocation(self, allocator: str, arguments: Node, scope: _Scope) -> None:
        """Records `malloc(n * sizeof(T))` as an array of T, and `sizeof *p` as one of `*p`."""
        factors = list(arguments.named_children[allocator == "realloc" :])
        for factor in factors:
            if factor.type in ("binary_expression", "parenthesized_expression"):
                factors += factor.named_children
        sizes = [factor for factor in factors if factor.type == "sizeof_expression"]
        counts = [factor for factor in factors if not factor.named_child_count]
        if sizes and len(factors) > 1:
            measured = text_of(sizes[0]).removeprefix("sizeof").replace("struct ", "")
            type_ = Type(measured.strip("() "), dimensions=tuple(map(text_of, counts)) or ("",))
            self.outline.variables.append(Variable("", type_, scope.place(arguments), "allocation"))

    def _new(self, node: Node, scope: _Scope) -> None:
        brackets = node.child_by_field_name("declarator")
        type_ = type_of(node.child_by_field_name("type"))
        if brackets is not None:
            type_ = replace(type_, dimensions=(text_of(brackets.child_by_field_name("length")),))
        if type_.dimensions or type_.arguments:
            self.outline.variables.append(Variable("", type_, scope.place(node), "allocation"))

    def _statement(self, node: Node, scope: _Scope) -> None:
        kind, word = _STATEMENTS[node.type]
        # `do { ... } while (0)` is how a macro wraps its statements, and repeats nothing.
        if word != "do" or text_of(node.child_by_field_name("condition")).strip("( )") != "0":
            self._use(Mention(kind, word, scope.place(node)), scope)

    def _identifier(self, node: Node, scope: _Scope) -> None:
        if node.id not in self._accounted_for:
            self._use(Mention("mention", text_of(node), scope.place(node)), scope)

    def _use(self, use: Mention, scope: _Scope) -> None:
        uses = scope.function.uses if scope.function else self.outline.uses_outside_functions
        uses.append(use)

    def _account_for_name(self, node: Node | None) -> None:
        while node is not None and node.type != "identifier":
            inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
            if inner is None and node.type.endswith("_declarator") and node.named_child_count:
                inner = node.named_children[-1]
            node = inner
        if node is not None:
            self._accounted_for.add(node.id)


def _is_table(value: Node | None) -> bool:
    if value is None:
        return False
    if value.type == "string_literal":
        return True
    items = value.named_children if value.type == "initializer_list" else []
    return len({text_of(item) for item in items}) > 1 or (
        len(items) > 1 and items[0].type in _LITERALS[:2]
    )
