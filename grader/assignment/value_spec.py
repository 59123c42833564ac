"""The records that declare functions and the types of their inputs and outputs."""

from typing import Any, Literal

from pydantic import model_validator

from grader.assignment.record import Record, about


class TileStyle(Record):
    ending: str = about("Values whose name ends so are drawn as a tile in HTML reports.")
    symbol: str = about("What the tile shows in place of that ending.")
    colour: Literal["black", "red", "green", "blue"] = about("The tile's ink.", "black")


class ValueType(Record):
    """A type. A bare word, such as `int32`, is short for `{type: int32}`."""

    type: str = about(
        "`int8` to `int64`, `uint8` to `uint64`, `int`, `float`, `double`, `bool`, `char`, "
        "`string`, `enum`, `list`, `struct`, `handle`, or a name from `types`. For Python also "
        "`str`, `tuple`, `set`, `dict` and `any`."
    )
    min: str | None = about("The smallest number that is generated or shrunk to.", None)
    max: str | None = about("The largest number that is generated.", None)
    tolerance: float | None = about(
        "How far a float or double may be off, relatively or absolutely. "
        "By default 1e-4 for C's float, and otherwise 1e-9.",
        None,
        ge=0,
    )
    alphabet: str | None = about("The characters of generated chars and strings.", None)
    length: int | None = about("The one length that a list or string has.", None, ge=0)
    min_length: int | None = about("The shortest generated list or string.", None, ge=0)
    max_length: int | None = about("The longest generated list or string.", None, ge=0)
    same_length_as: str | None = about("An earlier input that this list is as long as.", None)
    length_from: str | None = about(
        "An earlier integer input that is the length of this list, at any depth of `of`.", None
    )
    index_of: str | None = about("An earlier list or string that this integer indexes.", None)
    of: "ValueType | None" = about("The type of a list's items, or of a dict's values.", None)
    keys: "ValueType | None" = about("The type of a dict's keys.", None)
    distinct: bool = about("Whether a list never repeats an item.", False)
    distinct_by: str | None = about("A member that no two items of a list share.", None)
    sorted: bool = about("Whether a list is in ascending order.", False)
    values: tuple[str, ...] | dict[str, int] | None = about(
        "An enum's names: a list, numbered from 0, or a mapping to numbers.", None
    )
    fields: "dict[str, ValueType] | None" = about(
        "The members of a struct or of a tuple, in order.", None
    )
    nullable: bool = about("Whether a string, list or struct may be `NULL`.", False)
    unwritten: int | None = about(
        "The number that the driver fills an output with before the call. Where the reference "
        "leaves it so, any answer is right.",
        None,
    )
    tiles: tuple[TileStyle, ...] = about("How an enum's values are drawn.", ())

    @model_validator(mode="before")
    @classmethod
    def _from_a_bare_name(cls, given: Any) -> Any:
        return {"type": given} if isinstance(given, str) else given


class BuildsOn(Record):
    function: str = about("A function of one input that this one is likely to call.")
    inputs: tuple[str, ...] = about("The inputs of this function that it would be given.")


class FunctionSpec(Record):
    symbol: str | None = about(
        "The student's function under test, when the entry has another name.", None
    )
    inputs: dict[str, ValueType] = about("What a call is given, in order.", {})
    outputs: dict[str, ValueType] = about(
        "What the driver replies, in order. For Python: `result`, which is the default, and "
        "`printed`.",
        {},
    )
    may_change: tuple[str, ...] = about(
        "For Python: the inputs that a call may change. Any other must be left as the reference "
        "leaves it.",
        (),
    )
    by_name: tuple[str, ...] = about("For Python: the inputs that are keyword-only.", ())
    attribute: bool = about("For Python: whether it is read, and not called.", False)
    noun: str = about("What one input is called in feedback, such as `hand`.", "call")
    builds_on: BuildsOn | None = about("Lets feedback lead with the root cause.", None)
