"""Source code in a form that no language owns, and in which simple rewrites come out equal.

A program is a flat list of statements, each under the branch, loop or function that holds it.
Layout, braces, casts and the choice between equivalent constructs are gone.
"""

from dataclasses import dataclass, field
from typing import TypeAlias

ASSIGN, CALL, MEMBER, INDEX, NOT, CHOICE = "=", "call", ".", "[]", "!", "?:"
BRANCH, LOOP, FUNCTION, CLASS, RETURN = "if", "loop", "function", "class", "return"
TRUE, FALSE, STRING = "1", "0", "string"
COMMUTATIVE = frozenset(("+", "*", "==", "&&", "&", "|", "^"))


@dataclass(slots=True, eq=False)
class Name:
    """An identifier. Two mentions of one variable have the same `key`."""

    spelling: str
    key: str
    # Whether the submission declares it. If not, it is a library's, and cannot be renamed.
    own: bool = False
    # Whether assigning to it matters only if it is read later.
    local: bool = False
    constant: bool = False
    type: str = ""


# A plain string is a keyword or a number. A tuple is an operator, then its operands.
Expression: TypeAlias = "Name | str | tuple[Expression, ...]"


@dataclass(slots=True, eq=False)
class Statement:
    expression: Expression
    file: str
    first_line: int
    last_line: int
    parent: "Statement | None"
    # Every identifier in it, but for the one that it `assigns`.
    reads: list[Name]
    # Whether it calls, jumps, or writes to something other than `assigns`.
    has_effect: bool
    # If set, the expression is (ASSIGN, assigns, value).
    assigns: Name | None = None


@dataclass
class NormalForm:
    """All the files of one submission."""

    statements: list[Statement] = field(default_factory=list)
    # The identifiers that are not local to a function, shared by the files.
    names: dict[str, Name] = field(default_factory=dict)
    # What the author was free to spell: declared names, and the lines of comments.
    spellings: set[str] = field(default_factory=set)
    files_with_syntax_errors: list[str] = field(default_factory=list)


def operation(operator: str, left: Expression, right: Expression) -> Expression:
    """A binary operation. Every comparison is put in terms of `<`, `==` and `!`."""
    match operator:
        case ">":
            return ("<", right, left)
        case ">=":
            return negation(("<", left, right))
        case "<=":
            return negation(("<", right, left))
        case "!=":
            return negation(operation("==", left, right))
        case "==" if FALSE in (left, right):
            return negation(left if right == FALSE else right)
        case "||":
            return negation(operation("&&", negation(left), negation(right)))
        case "&&":
            return (operator, *_conjuncts(left), *_conjuncts(right))
        case "+" | "-" if right == "0":
            return left
        case "*" | "/" if right == "1":
            return left
    return (operator, left, right)


def _conjuncts(test: Expression) -> tuple[Expression, ...]:
    return test[1:] if isinstance(test, tuple) and test[0] == "&&" else (test,)


def negation(operand: Expression) -> Expression:
    if isinstance(operand, tuple) and operand[0] == NOT:
        return operand[1]
    if operand in (TRUE, FALSE):
        return TRUE if operand == FALSE else FALSE
    return (NOT, operand)


def without_negation(condition: Expression) -> Expression:
    """So that swapping the two arms of a branch changes nothing."""
    return condition[1] if isinstance(condition, tuple) and condition[0] == NOT else condition
