"""The records of what a submission declares and does. They hold no syntax nodes."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from grader.languages.rule_evidence import Place


@dataclass(frozen=True)
class Type:
    # Without its namespace or template arguments: `vector` for `std::vector<Point>`.
    name: str
    arguments: tuple["Type", ...] = ()
    pointers: int = 0
    # The text between each pair of square brackets.
    dimensions: tuple[str, ...] = ()

    def nested(self) -> Iterator["Type"]:
        """This type and all its template arguments, at any depth."""
        yield self
        for argument in self.arguments:
            yield from argument.nested()


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    place: Place
    role: Literal["global", "local", "member", "parameter", "allocation"]
    constant: bool = False
    # Filled from a list of literals, as a table of names is.
    tabulated: bool = False


@dataclass
class Struct:
    # Its tag, then the names that typedefs give it.
    names: list[str]
    place: Place
    inside_function: str | None
    members: list[Variable] = field(default_factory=list)
    bases: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.names[-1]


@dataclass(frozen=True)
class Mention:
    """A call or another mention of a name, or a statement such as `goto`."""

    kind: Literal["call", "mention", "loop", "goto", "switch"]
    name: str
    place: Place
    # For a call: how many arguments it has, and whether it is made on another object.
    arguments: int = 0
    on_object: bool = False


@dataclass
class Function:
    name: str
    place: Place
    parameters: list[Variable] = field(default_factory=list)
    uses: list[Mention] = field(default_factory=list)
    is_method: bool = False
    # Operators, constructors and lambdas run without their name being written.
    called_implicitly: bool = False


@dataclass
class Outline:
    structs: list[Struct] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    uses_outside_functions: list[Mention] = field(default_factory=list)
    aliases: dict[str, Type] = field(default_factory=dict)
    # The text of each named constant's value.
    constants: dict[str, str] = field(default_factory=dict)
    type_parameters: set[str] = field(default_factory=set)
    unparsed: list[Place] = field(default_factory=list)

    def resolved(self, type_: Type, seen: frozenset[str] = frozenset()) -> Type:
        """The type with every typedef replaced by what it stands for."""
        type_ = replace(type_, arguments=tuple(self.resolved(a, seen) for a in type_.arguments))
        target = self.aliases.get(type_.name)
        if target is None or type_.name in seen or len(seen) > 8:
            return type_
        target = self.resolved(target, seen | {type_.name})
        return Type(
            target.name,
            type_.arguments or target.arguments,
            target.pointers + type_.pointers,
            type_.dimensions + target.dimensions,
        )

    def struct_named(self, name: str) -> Struct | None:
        return next((struct for struct in self.structs if name in struct.names), None)

    def number(self, text: str) -> int | None:
        """The value of a literal or of a constant that is set to one."""
        for _ in range(8):
            text = text.strip("() ")
            if text.isdecimal() and len(text) < 10:
                return int(text)
            text = self.constants.get(text.rpartition("::")[2], "")
        return None

    def all_uses(self) -> Iterator[Mention]:
        yield from self.uses_outside_functions
        for function in self.functions:
            yield from function.uses
