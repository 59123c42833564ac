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
        "`string`, `enum`, `list`, `struct`, `handle`, or a name from `types`."
    )
    min: str | None = about("The smallest number that is generated or shrunk to.", None)
    max: str | None = about("The largest number that is generated.", None)
    tolerance: float | None = about(
        "How far a float or double may be off, relatively or absolutely. "
        "By default 1e-4 for a float and 1e-9 for a double.",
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
    of: "ValueType | None" = about("The type of a list's items.", None)
    distinct: bool = about("Whether a list never repeats an item.", False)
    sorted: bool = about("Whether a list is in ascending order.", False)
    values: tuple[str, ...] | dict[str, int] | None = about(
        "An enum's names: a list, numbered from 0, or a mapping to numbers.", None
    )
    fields: "dict[str, ValueType] | None" = about("A struct's members, in order.", None)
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
    inputs: dict[str, ValueType] = about("What the driver reads for a call, in order.", {})
    outputs: dict[str, ValueType] = about("What the driver replies, in order.", {})
    noun: str = about("What one input is called in feedback, such as `hand`.", "call")
    builds_on: BuildsOn | None = about("Lets feedback lead with the root cause.", None)
