"""Forms that are learnt from samples, and the inputs that are drawn from them."""

import re
from random import Random

import pytest

from grader.answers.inputs.forms import FormSpace, size_of
from grader.answers.inputs.learning import learn_form
from grader.answers.inputs.like import LikeSpace
from grader.assignment.form_spec import FormSpec
from grader.authoring import ProgramInput


def as_inputs(texts):
    return [ProgramInput(stdin=text) for text in texts]


def tried_in(space, count=150):
    """Inputs that were drawn, varied and shrunk."""
    random = Random(1)
    drawn = [space.draw(random) for _ in range(count)]
    varied = [space.vary(given, random, [0, -7, 1000, "?"]) for given in drawn]
    return [*drawn, *varied, *(each for given in drawn[:10] for each in space.simpler(given))]


def numbers(text):
    return [int(word) for word in text.split()]


def is_counted(text):
    count, *items = text.split()
    return int(count) == len(items)


def is_matrix(text):
    rows, columns, *cells = numbers(text)
    return rows * columns == len(cells) and text.count("\n") == rows + 1


def are_sorted_lists(text):
    count, *rest = numbers(text)
    first, second = rest[:count], rest[count + 1 :]
    return rest[count] == len(second) and first == sorted(first) and second == sorted(second)


def are_as_long(text):
    return len(set(map(len, text.split()))) == 1 and len(text.split()) == 2


def is_simple_graph(text):
    nodes, count, *ends = numbers(text)
    edges = list(zip(ends[::2], ends[1::2], strict=True))
    return len(set(edges)) == count and all(0 <= min(e) < max(e) < nodes for e in edges)


CONTRACTS = {
    "a graph": (
        ["2 1\n0 1\n", "4 3\n1 0\n2 3\n0 2\n", "6 5\n0 5\n5 1\n4 2\n3 0\n1 2\n"],
        is_simple_graph,
    ),
    "a count": (["3\n1 -2 9\n", "1\n4\n", "5\n7 7 0 2 1\n"], is_counted),
    "reals": (["2 1.5 3", "4 -2.25 8 1 0", "3 1 1 2"], is_counted),
    "a matrix": (["2 3\n1 2 3\n4 5 6\n", "3 1\n9\n0\n2\n", "1 2\n5 5\n"], is_matrix),
    "two sorted lists": (["3\n1 5 9\n2\n2 8\n", "2\n4 4\n4\n0 3 6 7\n"], are_sorted_lists),
    "an end mark": (["4 -3 9 0\n", "7 0\n", "-1 2 0\n"], lambda t: 0 not in numbers(t)[:-1]),
    "a window": (
        ["4\n1 9 2 8\n2\n", "2\n5 3\n2\n", "6\n1 2 7 4 5 3\n5\n"],
        lambda text: numbers(text)[-1] <= numbers(text)[0],
    ),
    "no new sign": (["8", "5", "130"], lambda text: 5 <= int(text) <= 130),
    "times": (["09:30\n", "23:05\n", "11:59\n"], re.compile(r"[012]\d:[0-5]\d\n").fullmatch),
    "strands": (["ACGT TTGA\n", "GGACTCA GGTCTCA\n", "AC AT\n"], are_as_long),
    "long numbers": (["1 0", "0 1", "99888888888888888887 99888888888888888888"], are_as_long),
    "a word with marks": (
        ["abcdef\n2", "programming\n11", "hello-@world\n5"],
        re.compile(r"[-@a-z]{6,12}\n\d+").fullmatch,
    ),
}


@pytest.mark.parametrize("name", CONTRACTS)
def test_what_holds_in_every_sample_holds_in_every_input(name):
    texts, holds = CONTRACTS[name]
    space = FormSpace(learn_form(as_inputs(texts)))
    tried = tried_in(space)
    assert [given.stdin for given in tried if not holds(given.stdin)] == []
    assert all(map(space.allows, tried))
    assert len({given.stdin for given in tried}) > 30


def test_ties_zero_and_lists_of_one_sign_are_drawn():
    space = FormSpace(learn_form(as_inputs(["3 1 -20 9", "1 40", "6 7 3 5 2 1 8"])))
    lists = [numbers(given.stdin)[1:] for given in tried_in(space, 50)[:50]]
    assert any(len(set(each)) < len(each) for each in lists)
    assert any(0 in each for each in lists)
    assert any(len(each) > 1 and max(each) < 0 for each in lists)
    assert {1, 6} <= set(map(len, lists))


def test_a_second_string_is_often_part_of_the_first():
    space = FormSpace(learn_form(as_inputs(["programming gram", "quickly xyz", "jumps wave"])))
    pairs = [given.stdin.split() for given in tried_in(space, 50)[:50]]
    assert 5 < sum(part in whole for whole, part in pairs) < 45


def test_marks_that_the_solution_names_are_syntax():
    samples = as_inputs(["abc", "(ab)cd", "x(y(z))"])
    assert learn_form(samples, keywords=["(", ")"]) is None
    outlines = {re.sub(r"[a-z]+", "w", given.stdin) for given in tried_in(LikeSpace(samples))}
    assert outlines == {"w", "(w)w", "w(w(w))"}


def test_binary_data_keeps_its_header_and_its_length():
    data = b"BM\0\0" + bytes(range(60)) + bytes(Random(0).choices(range(256), k=240))
    space = LikeSpace(as_inputs([data.decode("utf-8", "surrogateescape")]))
    made = {given.stdin.encode("utf-8", "surrogateescape") for given in tried_in(space, 10)}
    assert len(made) > 10
    assert {(each[:64], len(each)) for each in made} == {(data[:64], len(data))}


def test_any_samples_give_a_form_that_reads_them_or_none():
    random = Random(7)
    pieces = [
        "0",
        "1",
        "2",
        "3",
        "-4",
        "007",
        "2.5",
        "1e3",
        "ab",
        "Z",
        "é",
        ":",
        "+",
        " ",
        " ",
        "\n",
    ]
    for _ in range(150):
        texts = ["".join(random.choices(pieces, k=random.randint(0, 9))) for _ in range(3)]
        samples = as_inputs(texts[: random.randint(1, 3)])
        form = learn_form(samples)
        space = FormSpace(form) if form else LikeSpace(samples)
        assert not form or all(space.read(each) is not None for each in samples), texts
        given = space.vary(space.draw(random), random, [5, "x"])
        assert not form or all(size_of(e) < size_of(given) for e in space.simpler(given)), texts


@pytest.mark.parametrize(
    ("pieces", "message"),
    [
        ([{"repeat": "n", "of": ["x"]}], 'no earlier int has "name: n"'),
        ([{"type": "int", "min": 5, "max": 1}], "swap its ends"),
        ([{"type": "int", "min": 1}], 'needs "max"'),
        ([{"type": "string", "min": 1}], '"min" does not apply'),
        (
            [{"type": "string", "name": "s"}, {"type": "int", "min": 0, "max": 9, "below": "s"}],
            'no earlier int or real has "name: s"',
        ),
    ],
)
def test_a_mistaken_form_says_what_is_wrong(pieces, message):
    assert message in "\n".join(FormSpec.model_validate({"stdin": pieces}).mistakes())
