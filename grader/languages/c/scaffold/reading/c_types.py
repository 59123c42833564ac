"""C types and prototypes, as far as a driver needs to know them."""

from dataclasses import dataclass, field


class Unsupported(Exception):
    """No driver can be written for a function. The message says why, in a clause."""


@dataclass(frozen=True)
class Void:
    spelling: str = "void"


@dataclass(frozen=True)
class Scalar:
    spelling: str
    # The name of its type in assignment.yaml, such as `uint8` or `double`.
    kind: str

    @property
    def is_integer(self) -> bool:
        return "int" in self.kind

    @property
    def is_real(self) -> bool:
        return self.kind in ("float", "double")

    @property
    def limits(self) -> tuple[int, int]:
        bits = int(self.kind.removeprefix("u").removeprefix("int") or 32)
        if self.kind.startswith("u"):
            return 0, (1 << bits) - 1
        return -(1 << bits - 1), (1 << bits - 1) - 1


@dataclass(frozen=True)
class Enum:
    spelling: str
    values: tuple[tuple[str, int], ...]


@dataclass(eq=False)
class StructType:
    """Filled in as its declarations are met, since it may point to itself."""

    spelling: str
    # None while the header leaves it opaque.
    members: "dict[str, CType] | None" = field(default=None, repr=False)


@dataclass(frozen=True)
class Pointer:
    target: "CType"
    # Whether the target is.
    const: bool = False
    # The typedef that names the pointer itself.
    spelling: str = ""


@dataclass(frozen=True)
class Array:
    target: "CType"
    const: bool = False
    length: int | None = None
    # The parameter in `int items[count]`.
    length_name: str | None = None


@dataclass(frozen=True)
class ReferenceType:
    target: "CType"
    const: bool = False


@dataclass(frozen=True)
class Stream:
    spelling: str = "FILE"


@dataclass(frozen=True)
class Unknown:
    spelling: str
    description: str


CType = Void | Scalar | Enum | StructType | Pointer | Array | ReferenceType | Stream | Unknown


@dataclass(frozen=True)
class Parameter:
    name: str
    type: CType


@dataclass(frozen=True)
class Prototype:
    name: str
    returns: CType
    parameters: tuple[Parameter, ...]
    variadic: bool
    # As the header writes it, with every parameter named.
    text: str
    comment: str


def is_integer(ctype: CType) -> bool:
    return isinstance(ctype, Scalar) and ctype.is_integer


def is_char(ctype: CType | None) -> bool:
    return isinstance(ctype, Scalar) and ctype.kind == "char"


def target_of(ctype: CType | None) -> CType | None:
    return ctype.target if isinstance(ctype, Pointer | Array) else None


def declare(ctype: CType, declarator: str = "") -> str:
    """C for a variable of this type, or for the bare type. What it points to is left writable."""
    if isinstance(ctype, Array):
        bound = ctype.length_name or ctype.length or ""
        bracketed = f"({declarator})" if declarator.startswith("*") else declarator
        return declare(ctype.target, f"{bracketed}[{bound}]")
    if isinstance(ctype, ReferenceType):
        return declare(ctype.target, declarator)
    if isinstance(ctype, Pointer) and not ctype.spelling:
        return declare(ctype.target, f"*{declarator}")
    if not ctype.spelling:
        raise Unsupported("it uses a struct or enum that has no name")
    return f"{ctype.spelling} {declarator}".rstrip()


def short_name(ctype: StructType | Enum) -> str:
    """`point` for `struct point`."""
    return declare(ctype).split()[-1]
