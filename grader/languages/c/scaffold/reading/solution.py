"""Gathering facts about each function from the solution's syntax tree."""

import re
from collections.abc import Mapping

from tree_sitter import Node

from grader.languages.c.scaffold.reading.accesses import Body
from grader.languages.c.scaffold.reading.constants import value_of
from grader.languages.c.scaffold.reading.facts import ALLOCATORS, Facts
from grader.languages.c.scaffold.reading.mentions import (
    access_at,
    field_text,
    names_in,
)
from grader.languages.c.scaffold.reading.wording import function_declarator, parameters_of
from grader.languages.c.syntax import declared_name, parse, text_of, walk

_STREAMS = ("stdin", "stdout", "cin", "cout")
_SIZEOF = re.compile(r"sizeof\s*(\([^()]*\)|\*?\s*\w+(\[0\])?)")


class Solution:
    def __init__(self, preprocessed: Mapping[str, str]) -> None:
        """`preprocessed` holds the text of each file by its name."""
        self.definitions: dict[str, Node] = {}
        self.file_of: dict[str, str] = {}
        self._constants: dict[str, int] = {}
        self._globals: set[str] = set()
        self._facts: dict[str, Facts] = {}
        for file, text in preprocessed.items():
            for node in walk(parse(file, text), skip=lambda n: n.type == "compound_statement"):
                if node.type == "function_definition" and function_declarator(node):
                    self.definitions[declared_name(node)] = node
                    self.file_of[declared_name(node)] = file
                elif node.type == "declaration":
                    self._note_globals(node)
                elif node.type == "enumerator":
                    self._note_constant(field_text(node, "name"), node)

    def parameter_names(self, function: str) -> list[str]:
        declarator = function_declarator(self.definitions[function])
        return [declared_name(node) for node in parameters_of(declarator)] if declarator else []

    def facts_of(self, function: str) -> Facts | None:
        if function in self.definitions and function not in self._facts:
            # A recursive call meets this entry and learns nothing; the second pass sees the first.
            self._facts[function] = Facts({})
            self._facts[function] = self._study(function)
            if self._facts[function].recursive:
                self._facts[function] = self._study(function)
        return self._facts.get(function)

    def _note_globals(self, declaration: Node) -> None:
        for declarator in declaration.children_by_field_name("declarator"):
            if "const" in text_of(declaration).partition("=")[0].split():
                self._note_constant(declared_name(declarator), declarator)
            elif not function_declarator(declarator):
                self._globals.add(declared_name(declarator))

    def _note_constant(self, name: str, node: Node) -> None:
        if (value := value_of(node.child_by_field_name("value"), self._constants)) is not None:
            self._constants[name] = value

    def _study(self, function: str) -> Facts:
        parameters = self.parameter_names(function)
        body = Body(self.definitions[function], parameters, self._constants, self.facts_of)
        facts = Facts({name: body.use_of(name) for name in parameters})
        for node in body.nodes:
            name = text_of(node)
            if node.type == "call_expression":
                self._note_call(facts, function, field_text(node, "function"))
            elif node.type == "char_literal":
                code = value_of(node, {}) or 0
                facts.characters |= {chr(code)} if 32 <= code < 127 or code in (9, 10) else set()
            elif node.type == "identifier" and name in _STREAMS:
                facts.calls.add(name)
            elif node.type == "identifier" and name in self._globals - body.locals - {*parameters}:
                facts.globals_used.add(name)
                if _is_changed(node):
                    facts.globals_written.add(name)
            elif node.type == "return_statement" and node.named_children:
                self._note_result(facts, body, node.named_children[0])
        return facts

    def _note_call(self, facts: Facts, caller: str, callee: str) -> None:
        facts.calls.add(callee)
        facts.recursive |= callee == caller
        if theirs := self.facts_of(callee):
            facts.calls |= theirs.calls
            facts.characters |= theirs.characters
            facts.globals_used |= theirs.globals_used
            facts.globals_written |= theirs.globals_written
            facts.recursive |= theirs.recursive

    def _note_result(self, facts: Facts, body: Body, result: Node) -> None:
        result = _unwrapped(result)
        name = text_of(result)
        is_local = result.type == "identifier" and name in body.locals
        if field_text(result, "operator") in ("", "+", "-", "++", "--"):
            facts.returned_names |= set(names_in(result))
        for value in map(_unwrapped, body.values_given_to(name) if is_local else [result]):
            callee = field_text(value, "function")
            theirs = self.facts_of(callee)
            if value.type == "conditional_expression":
                for branch in value.named_children[1:] if not is_local else ():
                    self._note_result(facts, body, branch)
            elif callee in ALLOCATORS or (theirs and theirs.returns_new):
                facts.returns_new = True
                blank = callee == "malloc" or bool(theirs and theirs.returns_blank)
                facts.returns_blank = blank and not (is_local and body.use_of(name).writes)
                facts.new_count = facts.new_count or _item_count(value, body)


def _unwrapped(node: Node) -> Node:
    while node.type in ("parenthesized_expression", "cast_expression"):
        node = node.named_children[-1]
    return node


def _is_changed(mention: Node) -> bool:
    target = access_at(mention).node
    parent = target.parent
    if parent is None:
        return False
    is_assigned = parent.type == "assignment_expression" and parent.named_children[0] == target
    return is_assigned or "update_expression" in (parent.type, target.type)


def _item_count(allocation: Node, body: Body) -> str | None:
    """`n + m` from `malloc((n + m) * sizeof(int))`, if parameters alone decide it."""
    listed = allocation.child_by_field_name("arguments")
    if listed is None or field_text(allocation, "function") not in ("malloc", "calloc"):
        return None
    factors = [factor for argument in listed.named_children for factor in _factors(argument)]
    counts = [factor for factor in factors if not _SIZEOF.match(text_of(factor))]
    spelled = [_in_parameters(count, body) for count in counts]
    return None if None in spelled else " * ".join(map(str, spelled)) or "1"


def _factors(node: Node) -> list[Node]:
    node = _unwrapped(node)
    if node.type == "binary_expression" and field_text(node, "operator") == "*":
        return [factor for side in node.named_children for factor in _factors(side)]
    # `sizeof(int) * n` can be read as the size of a cast of `*n`.
    if node.type == "sizeof_expression" and "*" in _SIZEOF.sub("", text_of(node)):
        return [inner for inner in walk(node) if inner.type == "identifier"]
    return [node]


def _in_parameters(count: Node, body: Body) -> str | None:
    count = _unwrapped(count)
    if text_of(count) in body.locals:
        values = body.values_given_to(text_of(count))
        changes = any(
            node.type == "update_expression" and text_of(count) in names_in(node)
            for node in body.nodes
        )
        if len(values) != 1 or changes or text_of(count) in names_in(values[0]):
            return None
        count = _unwrapped(values[0])
    if not set(names_in(count)) <= set(body.parameters):
        return None
    text = " ".join(text_of(count).split())
    return text if count.type in ("identifier", "number_literal") else f"({text})"
