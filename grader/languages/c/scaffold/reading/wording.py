"""Function declarations as their author wrote them: macros unexpanded, comments beside them."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from grader.languages.c.syntax import declared_name, inner_declarator, text_of, walk

# Where the name belongs in `int (*)(int)`, `int [3]` and `char *`.
_NAME_PLACE = re.compile(r"(?<=\(\*)(?=\))|(?=\[)|$")


def function_declarator(declarator: Node | None) -> Node | None:
    """The `name(parameters)` inside a declarator, if it declares a function."""
    while declarator is not None:
        inner = inner_declarator(declarator)
        if declarator.type == "function_declarator" and inner and inner.type == "identifier":
            return declarator
        declarator = inner
    return None


def parameters_of(function: Node) -> list[Node]:
    listed = function.child_by_field_name("parameters")
    return [
        node
        for node in (listed.named_children if listed else ())
        if node.type.endswith("parameter_declaration") and text_of(node) != "void"
    ]


def written_declarations(root: Node) -> dict[str, Node]:
    """The declarator of each function that a header declares."""
    return {
        declared_name(declarator): declarator
        for node in walk(root)
        if node.type == "declaration"
        for declarator in node.children_by_field_name("declarator")
        if function_declarator(declarator)
    }


def signature_text(declarator: Node, names: Sequence[str]) -> str:
    """The head of a definition, or nothing if macros hide its shape."""
    function, declaration = function_declarator(declarator), declarator.parent
    if function is None or declaration is None or declaration.has_error:
        return ""
    parameters = parameters_of(function)
    if len(parameters) != len(names):
        return ""
    listed = [_named(node, name) for node, name in zip(parameters, names, strict=True)]
    if "..." in text_of(function.child_by_field_name("parameters")):
        listed.append("...")
    specifiers = [
        text_of(child)
        for child in declaration.named_children
        if child.type == "type_qualifier" or child == declaration.child_by_field_name("type")
    ]
    whole, inner = text_of(declarator), text_of(function)
    call = f"{declared_name(function)}({', '.join(listed) or 'void'})"
    return " ".join(" ".join([*specifiers, whole.replace(inner, call)]).split())


def _named(parameter: Node, name: str) -> str:
    text = re.sub(r"/\*.*?\*/|//[^\n]*", " ", text_of(parameter), flags=re.DOTALL)
    # A default argument belongs to the declaration alone.
    text = text.partition("=")[0].strip()
    if declared_name(parameter):
        return text
    return re.sub(r"([*&]) ", r"\1", _NAME_PLACE.sub(f" {name}", text, count=1))


def comment_on(declarator: Node) -> str:
    """The comments just above a declaration, and the one that ends its line."""
    declaration = declarator.parent
    if declaration is None:
        return ""
    comments: list[str] = []
    below = declaration
    while (above := below.prev_named_sibling) and above.type == "comment":
        earlier = above.prev_named_sibling
        trails_another = earlier is not None and earlier.end_point.row == above.start_point.row
        if trails_another and above.start_point.column > 0:
            break
        if below.start_point.row - above.end_point.row > 1:
            break
        comments.insert(0, text_of(above))
        below = above
    after = declaration.next_named_sibling
    if after and after.type == "comment" and after.start_point.row == declaration.end_point.row:
        comments.append(text_of(after))
    return " ".join(re.sub(r"[/*]+", " ", " ".join(comments)).split())
