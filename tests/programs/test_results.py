"""What `compare: results` forgives, what it refuses, and what it leaves to a person."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.answers.output_tokens import tokens_of
from grader.answers.results import ResultJudge, Sample
from grader.answers.wording import learn_wording

PAIRS = ["1 2", "15 3", "4 40", "-7 -9"]
YEARS = ["2000", "1900", "2024", "2023"]


def larger(form):
    return PAIRS, lambda a, b: form.format(max(int(a), int(b)), a=a, b=b, low=min(int(a), int(b)))


def leap(yes, no, prompt=""):
    return YEARS, lambda year: prompt + (yes if year in ("2000", "2024") else no)


def sign(*words):
    return ["5", "-3", "0", "8"], lambda n: words[(int(n) > 0) + (int(n) >= 0)].format(n)


def rows(row):
    return ["2", "3", "4"], lambda n: "".join(row(i, int(n)) for i in range(1, int(n) + 1))


def words(change):
    return ["red fox", "big old dog", "one cat"], lambda *each: change(" ".join(each))


def judged(reference, student):
    inputs, right = reference
    samples = [
        Sample(text.encode(), right(*text.split()).encode(), student[1](*text.split()).encode())
        for text in inputs
    ]
    judge = ResultJudge(learn_wording([sample.expected for sample in samples]), samples)
    return [judge.compare(sample, 1e-6) for sample in samples]


def agreement(reference, student):
    found = {results.agreement.value for results in judged(reference, student)}
    return next(each for each in ("different", "unsure", "same") if each in found)


LARGER = larger("Larger: {}\n")
PROMPTING = larger("Enter 2 numbers: Larger: {}\n")
BOTH = larger("min: {low}, max: {}\n")
LEAP = leap("Leap Year", "Not Leap Year")
YES = leap("yes\n", "no\n")
SIGN = sign("{} is negative", "{} is zero", "{} is positive")
STARS = rows(lambda i, n: " " * (n - i) + "*" * i + "\n")
CASES = rows(lambda i, n: f"Case {i}: {'YES' if i % 2 else 'NO'}\n")


@pytest.mark.parametrize(
    ("reference", "student"),
    [
        (LARGER, larger("{}")),
        (LARGER, larger("LARGR; {}.")),
        (LARGER, larger("\x1b[32mThe maximum is {}.00\x1b[0m")),
        (LARGER, larger("Type 2 numbers from 1 to 100: {}")),
        (LARGER, larger("Lab 3, 2030\nType 2 numbers\n{}\nThanks, press 1 key")),
        (LARGER, larger("Number 1: Number 2: max = {}")),
        (LARGER, larger("Type 2 numbers{}")),
        (LARGER, larger("1. Max\n2. Quit\nChoice? {}")),
        (LARGER, larger("=====\nResult -> {}\n=====")),
        (PROMPTING, larger("{}")),
        (PROMPTING, larger("Give me 2 integers below 99: larger {}")),
        (larger("1. Max\n2. Quit\nChoice: {}"), larger("{}")),
        (larger("{}.50"), larger("{}.500001")),
        (BOTH, larger("smallest {low}\nlargest {}")),
        (LEAP, leap("leap year.", "not a leap yaer.")),
        (LEAP, leap("Leap Year", "Not Leap Year", "Leap year or not? Type a year: ")),
        (YES, leap("YES", "No!", "Is it leap (yes/no)? ")),
        (SIGN, sign("{} isnegative", "{} IS ZERO.", "The number {} is positive")),
        (sign("Invalid", "Area: 0", "Area: {}"), sign("invalid!", "0", "{}")),
        (STARS, rows(lambda i, n: "Height: \n" * (i == 1) + " " * (n - i) + "*" * i + " \n")),
        (CASES, rows(lambda i, n: f"test #{i} {'yes' if i % 2 else 'no'}\n")),
        (rows(lambda i, n: f"{i * n} "), rows(lambda i, n: f"Item: {i * n},\n")),
        (
            rows(lambda i, n: f"{n}" * (i == n)),
            rows(lambda i, n: f"Value {i}: " + f"{n}" * (i == n)),
        ),
        (rows(lambda i, n: "Next: " + f"{n}" * (i == n)), rows(lambda i, n: f"{n}" * (i == n))),
    ],
)
def test_wording_is_forgiven(reference, student):
    assert agreement(reference, student) == "same"


@pytest.mark.parametrize(
    ("reference", "student"),
    [
        (LARGER, larger("Larger: {low}")),
        (LARGER, larger("")),
        (LARGER, larger("Larger:")),
        (LARGER, larger("Larger: {}.4")),
        (LARGER, larger("Larger: 00{}")),
        (LARGER, larger("Larger: {} nan")),
        (LARGER, larger("{a} {b}")),
        (LARGER, larger("It may be {a} or else {b}")),
        (LARGER, larger(" ".join(f"Larger: {n}" for n in range(-10, 50)))),
        (LARGER, larger(" ".join(f"is it {n}?" for n in range(-10, 50)))),
        (larger("{}.25"), larger("{}.2")),
        (larger("{}000000"), larger("{}000001")),
        (larger("Errors: 0\nLarger: {}"), larger("Errors: 1\nLarger: {}")),
        (larger("Low {low} High: {}"), larger("Low 77{a} High: {}")),
        (LEAP, leap("Leap Year", "Leap Year")),
        (LEAP, leap("Leap Year\nNot Leap Year", "Leap Year\nNot Leap Year")),
        (LEAP, leap("Leap YearNot Leap Year", "Not Leap Year")),
        (LEAP, leap("", "Not Leap Year")),
        (YES, leap("yes no", "no yes")),
        (YES, leap("yes? no", "yes? no")),
        (YES, leap("yesno", "no")),
        (SIGN, sign("{} is negative", "{} is positive", "{} is positive")),
        (SIGN, sign("{}", "{}", "{}")),
        (STARS, rows(lambda i, n: "*" * i + "\n")),
        (STARS, rows(lambda i, n: " " * (n - i) + "#" * i + "\n")),
        (CASES, rows(lambda i, n: f"Case {i}: YES\n")),
        (words(str.upper), words(str.lower)),
        (words(lambda text: text[::-1]), words(str)),
        (rows(lambda i, n: f"{i * n} "), rows(lambda i, n: f"{i * n} " * (i > 1))),
    ],
)
def test_wrong_results_are_refused(reference, student):
    assert agreement(reference, student) == "different"


@pytest.mark.parametrize(
    ("reference", "student"),
    [
        (LARGER, larger("The larger of {a} and {b} is {}")),
        (larger("Of {a} and {b} it is {}"), larger("{}")),
        (BOTH, larger("max: {low}, min: {}")),
        (LEAP, leap("Yes", "No")),
        (LEAP, leap("Leap Year", "Not Leap Year Leap Year")),
        (SIGN, sign("{} is negtive", "{} is zero", "{} is positive")),
        (SIGN, sign("{} is not negative", "{} is zero", "{} is positive")),
        (words(lambda text: f'"{text}"'.replace(" ", '" "')), words(str)),
        ((["7"], lambda n: "7 is prime"), (["7"], lambda n: "7 is composite")),
        (([""], lambda: "valid"), ([""], lambda: "invalid")),
    ],
)
def test_what_cannot_be_told_apart_needs_a_person(reference, student):
    assert agreement(reference, student) == "unsure"


def test_behaviour_goes_by_results_alone():
    def behaviours(form):
        return [results.behaviour for results in judged(LARGER, larger(form))]

    assert behaviours("Larger: {a}") == behaviours("Type 2 nubmers: largre {a}.0")
    assert behaviours("Larger: {a}") != behaviours("Larger: {b}")


OUTPUTS = st.lists(st.sampled_from([*"019-.:?*e \n(", "yes", "no", "\xff"]), max_size=14).map(
    lambda pieces: "".join(pieces).encode("latin-1")
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.tuples(OUTPUTS, OUTPUTS, OUTPUTS), min_size=1, max_size=3))
def test_any_bytes_get_a_verdict_and_true_offsets(triples):
    samples = [Sample(*triple) for triple in triples]
    judge = ResultJudge(learn_wording([sample.expected for sample in samples]), samples)
    for sample in samples:
        results = judge.compare(sample, 1e-6)
        assert results.agreeing <= min(len(results.expected), len(results.actual))
        for token in (*results.actual, *tokens_of(sample.actual)):
            spelling = token.spelling.encode("utf-8", "surrogateescape")
            assert sample.actual.startswith(spelling, token.offset)
