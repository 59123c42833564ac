"""Searches for how a program holds its data: structs, arrays and struct arguments."""

import re
from collections.abc import Iterator
from dataclasses import replace

from grader.assignment.rule_spec import SourceRule, StructShape
from grader.languages.c.rules.outline import Outline, Struct, Type, Variable
from grader.languages.rule_evidence import RuleEvidence, Sighting

_ARRAY_TEMPLATES = ("array", "vector", "valarray")
_POINTER_TEMPLATES = ("unique_ptr", "shared_ptr", "reference_wrapper")
_LINKED_TEMPLATES = ("list", "forward_list", "set", "multiset", "map", "multimap", "unordered_set")
# `char name[9]` is one word, where `char letters[13]` may be thirteen values.
_LONGEST_WORD = 32


def find_struct(rule: SourceRule, outline: Outline) -> RuleEvidence:
    sought = "a global struct type" if rule.at_file_scope else "a struct type"
    evidence = RuleEvidence(sought + (f" for a {rule.struct.noun}" if rule.struct else ""))
    certain, doubtful = _structs_of_shape(rule.struct, outline)
    for struct in certain or doubtful:
        message = f"declares the struct `{struct.name}`"
        if rule.at_file_scope and struct.inside_function is not None:
            message += f" inside `{struct.inside_function}`, so it is not global"
            evidence.near_misses.append(Sighting(struct.place, message))
        elif certain:
            evidence.certain.append(Sighting(struct.place, message))
        else:
            message += ", whose names do not say what it stands for"
            evidence.doubtful.append(Sighting(struct.place, message))
    if rule.struct is not None and not (certain or doubtful):
        for struct in outline.structs:
            message = f"declares `{struct.name}`, which does not hold one {rule.struct.noun}"
            evidence.near_misses.append(Sighting(struct.place, message))
    return evidence


def find_array(rule: SourceRule, outline: Outline) -> RuleEvidence:
    arrays = [variable for variable in _variables(outline) if _is_array(variable.type)]
    if rule.struct is None:
        return RuleEvidence("an array", [Sighting(a.place, _declares(a)) for a in arrays])
    evidence = RuleEvidence(f"an array that holds each {rule.struct.noun}")
    certain, doubtful = _structs_of_shape(rule.struct, outline)
    names = {name for struct in certain or doubtful for name in struct.names}
    for array in arrays:
        if any(element.name in names for element in _elements(array.type)):
            evidence.certain.append(Sighting(array.place, _declares(array)))
    if evidence.certain:
        return evidence

    for variable, linked in _other_collections(names, outline):
        message = f"keeps them in `{variable.name}`, which is not an array of them"
        sure_miss = linked and not _is_array(variable.type)
        (evidence.near_misses if sure_miss else evidence.doubtful).append(
            Sighting(variable.place, message)
        )
    if evidence.near_misses or evidence.doubtful:
        return evidence

    for array in arrays:
        if array.constant or array.tabulated:
            continue
        sized = not set(_lengths(array.type, outline)).isdisjoint(rule.struct.array_lengths)
        if sized or _matches(rule.or_named, array.name):
            evidence.certain.append(Sighting(array.place, _declares(array)))
        elif not _is_text(array.type):
            message = f"{_declares(array)}, whose name does not say what it holds"
            evidence.doubtful.append(Sighting(array.place, message))
    for variable in _variables(outline):
        if variable.type.name in names and variable.type.pointers:
            message = f"declares `{variable.name}`, which may point to an array"
            evidence.doubtful.append(Sighting(variable.place, message))
    return evidence


def find_struct_argument(rule: SourceRule, outline: Outline) -> RuleEvidence:
    evidence = RuleEvidence("a function that is passed a struct")
    certain, doubtful = _structs_of_shape(rule.struct, outline)
    names = {name for struct in certain or doubtful for name in struct.names}
    if not names:
        return evidence
    used = {use.name for use in outline.all_uses()}
    taken = [(function, item) for function in outline.functions for item in function.parameters]
    # One struct for a named function is a plainer proof than an array of them, or a lambda.
    taken.sort(key=lambda pair: (bool(pair[1].type.dimensions), pair[0].called_implicitly))
    for function, parameter in taken:
        called = function.called_implicitly or function.name in used
        title = "a lambda" if function.name == "lambda" else f"`{function.name}`"
        type_ = _pointed_to(outline.resolved(parameter.type))
        shown = parameter.type.name if parameter.type.name in names else type_.name
        if type_.name in names and called:
            found = evidence.certain if certain else evidence.doubtful
            found.append(Sighting(parameter.place, f"passes the struct `{shown}` to {title}"))
        elif type_.name in names:
            message = f"{title} takes the struct `{shown}`, but nothing calls it"
            evidence.near_misses.append(Sighting(parameter.place, message))
        elif called and any(inner.name in names for inner in type_.nested()):
            message = f"passes a whole `{type_.name}` of structs to {title}, not one struct"
            evidence.doubtful.append(Sighting(parameter.place, message))
        elif called and _is_untyped(type_, outline):
            message = f"{title} takes a value of any type, which may be a struct"
            evidence.doubtful.append(Sighting(parameter.place, message))
    for function in outline.functions:
        if function.is_method and function.name in used and not function.called_implicitly:
            message = f"`{function.name}` is a method: it gets its struct without a parameter"
            evidence.doubtful.append(Sighting(function.place, message))
    return evidence


def _structs_of_shape(
    shape: StructShape | None, outline: Outline
) -> tuple[list[Struct], list[Struct]]:
    """The structs that surely have the shape, and those that may."""
    if shape is None:
        return outline.structs, []
    certain, doubtful = [], []
    for struct in outline.structs:
        members = _members(struct, outline)
        singles = [member for member in members if _is_single(member, shape, outline)]
        named = any(_matches(shape.named, name) for name in struct.names)
        other = any(_matches(shape.not_named, name) for name in struct.names)
        fitting = sum(any(_matches(p, member.name) for member in singles) for p in shape.members)
        if len(singles) < len(shape.members):
            if named and not other and members and len(singles) == len(members):
                doubtful.append(struct)
        elif shape.members and fitting == len(shape.members):
            certain.append(struct)
        elif other and not (named and len(singles) == len(members)):
            continue
        elif named or _fills_likely_array(struct, shape, outline):
            certain.append(struct)
        elif len(singles) == len(members):
            doubtful.append(struct)
    return certain, doubtful


def _members(struct: Struct, outline: Outline) -> list[Variable]:
    bases = [base for name in struct.bases if (base := outline.struct_named(name))]
    members = [member for holder in (struct, *bases) for member in holder.members]
    return [replace(member, type=outline.resolved(member.type)) for member in members]


def _is_single(member: Variable, shape: StructShape, outline: Outline) -> bool:
    """Whether a member holds one value, as opposed to a collection."""
    if _is_text(member.type):
        length = outline.number(member.type.dimensions[0])
        return length is None or (length <= _LONGEST_WORD and length not in shape.array_lengths)
    return not _is_array(member.type) and member.type.name not in _LINKED_TEMPLATES


def _fills_likely_array(struct: Struct, shape: StructShape, outline: Outline) -> bool:
    return any(
        length in shape.array_lengths
        for variable in _variables(outline)
        if any(element.name in struct.names for element in _elements(variable.type))
        for length in _lengths(variable.type, outline)
    )


def _variables(outline: Outline) -> Iterator[Variable]:
    """Every variable and allocation, with typedefs resolved."""
    for variable in outline.variables:
        type_ = variable.type
        if variable.role == "allocation":
            type_ = replace(type_, name=_measured_type(type_.name, outline))
        yield replace(variable, type=outline.resolved(type_))


def _measured_type(operand: str, outline: Outline) -> str:
    """The type behind the operand of a `sizeof`, which may be `T`, `T *`, `*p` or `a->p[0]`."""
    names = re.findall(r"\w+", operand.partition("[")[0])
    if not names:
        return operand
    parameters = [item for function in outline.functions for item in function.parameters]
    known = (v.type.name for v in outline.variables + parameters if v.name == names[-1])
    is_type = outline.struct_named(names[-1]) or names[-1] in outline.aliases
    return names[-1] if is_type else next(known, names[-1])


def _other_collections(names: set[str], outline: Outline) -> Iterator[tuple[Variable, bool]]:
    """Where structs of these names are kept, if not in arrays, and whether that is linked."""
    for variable in _variables(outline):
        for type_ in variable.type.nested():
            if any(argument.name in names for argument in type_.arguments):
                yield variable, type_.name in _LINKED_TEMPLATES
    for struct in outline.structs:
        members = _members(struct, outline)
        holds_one = not names.isdisjoint([*struct.names, *(m.type.name for m in members)])
        for member in members:
            if holds_one and member.type.pointers and member.type.name in struct.names:
                yield member, True


def _is_array(type_: Type) -> bool:
    return any(inner.dimensions or inner.name in _ARRAY_TEMPLATES for inner in type_.nested())


def _is_text(type_: Type) -> bool:
    return type_.name == "char" and len(type_.dimensions) == 1 and not type_.pointers


def _is_untyped(type_: Type, outline: Outline) -> bool:
    return type_.name in ("auto", "void") or type_.name in outline.type_parameters


def _pointed_to(type_: Type) -> Type:
    return type_.arguments[0] if type_.name in _POINTER_TEMPLATES and type_.arguments else type_


def _elements(type_: Type) -> Iterator[Type]:
    """The types of which this type holds an array, at any depth."""
    for inner in type_.nested():
        if inner.dimensions:
            yield _pointed_to(inner)
        if inner.name in _ARRAY_TEMPLATES and inner.arguments:
            yield _pointed_to(inner.arguments[0])


def _lengths(type_: Type, outline: Outline) -> Iterator[int | None]:
    for inner in type_.nested():
        yield from map(outline.number, inner.dimensions)
        if inner.name == "array" and len(inner.arguments) == 2:
            yield outline.number(inner.arguments[1].name)


def _matches(pattern: str | None, name: str) -> bool:
    return pattern is not None and re.search(pattern, name, re.IGNORECASE) is not None


def _declares(array: Variable) -> str:
    return f"declares the array `{array.name}`" if array.name else "allocates an array"
