"""What `grader new` makes of each kind of signature, before it tries the solution."""

from functools import cache
from pathlib import Path

import pytest

from grader.languages.c.scaffold.plan import plan_of
from tests.support import host_sandbox, needs

pytestmark = needs("gcc")
SAMPLES = Path(__file__).parent / "samples"
SIGNATURES = {
    "numbers": {
        "fib": "n:uint32 -> result:uint64",
        "raise_level": "level:level_t -> result:level_t",
        "divide": "dividend:int divisor:int -> quotient:int remainder:int",
        "swap": "a:int64 b:int64 -> a:int64 b:int64",
        "print_stairs": "height:int -> printed:string",
        "sum_of_two_read": "stdin:string -> result:int",
    },
    "text": {
        "is_palindrome": "s:string -> result:bool",
        "same_text": "a:string b:string -> result:int",
        "to_upper": "s:string -> s:string",
        "copy_reversed": "from:string -> to:string",
        "copy_bounded": "from:string size:uint64 -> result:uint64 to:string",
        "append": "to:string more:string -> to:string",
        "count_in": "bytes:string c:char -> result:int",
        "split": "s:string -> result:list count:int",
        "count_letters": "s:string -> counts:list",
    },
    "arrays": {
        "mean": "values:list -> result:double",
        "dot": "a:list b:list -> result:int",
        "keep_even": "from:list -> result:int to:list",
        "merge": "a:list b:list -> out:list",
        "doubled": "a:list -> result:list",
        "find": "a:list value:int -> result_index:int",
        "min_max": "a:list -> min:int max:int",
        "push": "spare:uint8 a:list value:int -> a:list size:int",
        "transpose": "rows:int cols:int m:list -> out:list",
        "scale": "rows:int cols:int cells:list factor:double -> cells:list",
    },
    "records": {
        "area": "box:box_t -> result:double",
        "move": "box:box_t dx:int -> box:box_t",
        "book_create": "title:string year:int -> result:book_t",
        "list_push": "head:list value:int -> head:list",
        "tree_insert": "root:list key:int -> result:list",
    },
    "containers": {
        "stack_create": "capacity:int -> result:handle",
        "stack_destroy": "stack:handle -> ",
        "queue_init": " -> queue:handle",
        "queue_take": "queue:handle -> result:bool value:int",
    },
}


@cache
def drafted(sample):
    return plan_of([SAMPLES / f"{sample}.c"], SAMPLES / f"{sample}.h", host_sandbox())


@pytest.mark.parametrize("sample", SIGNATURES)
def test_every_function_gets_a_driver_that_compiles(sample):
    def side(values):
        return " ".join(f"{label}:{declared['type']}" for label, declared in values.items())

    draft = drafted(sample)
    assert draft.unworked == {}
    found = {name: f"{side(b.inputs)} -> {side(b.outputs)}" for name, b in draft.functions.items()}
    assert {name: found[name] for name in SIGNATURES[sample]} == SIGNATURES[sample]


def test_what_the_header_itself_defines_is_not_graded():
    assert "square" not in drafted("numbers").functions


@pytest.mark.parametrize(
    ("sample", "function", "label", "keys"),
    [
        ("numbers", "divide", "divisor", {"min": 1}),
        ("numbers", "set_bit", "bit", {"min": 0, "max": 30}),
        ("text", "caesar", "shift", {"min": -60}),
        ("text", "from_roman", "numeral", {"alphabet": "IVX"}),
        ("arrays", "largest", "a", {"min_length": 1}),
        ("arrays", "dot", "b", {"same_length_as": "a"}),
        ("arrays", "swap_items", "j", {"index_of": "a"}),
        ("arrays", "binary_search", "a", {"sorted": True, "distinct": True}),
        ("arrays", "sum_five", "a", {"length": 5}),
        ("arrays", "total", "m", {"length_from": "rows"}),
    ],
)
def test_inputs_keep_to_what_the_function_is_meant_for(sample, function, label, keys):
    assert keys.items() <= drafted(sample).functions[function].inputs[label].items()
