"""C++: a class behind a driver, exceptions as answers, and names as the source has them."""

import re

import pytest

from grader.assignment.loader import load_assignment
from grader.engine.grader import Grader
from grader.errors import AssignmentError
from grader.languages.endings import demangled
from tests.engine.library import failures, grader_of, outcome_of, report_on
from tests.programs.course import HEAD, grader_for, write
from tests.support import ROOT, host_sandbox, needs

pytestmark = [needs("g++"), pytest.mark.slow]
SOLUTION = """\
#include <stdexcept>
#include "tally.h"
Tally::Tally(int size) : size(size), counts() { if (size > 8) throw std::length_error("size"); }
void Tally::add(int item) { at(item); counts[item]++; }
int Tally::at(int item) const {
    if (item < 0 || item >= size) throw std::out_of_range("no such item");
    return counts[item];
}
"""


def write_tally(folder, old="", new=""):
    """The example of docs/drivers.md."""
    page = (ROOT / "docs/drivers.md").read_text().partition("## A C++ class")[2]
    header, driver, keys = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    assert old in keys
    text = HEAD + keys.replace(old, new)
    files = {"tally.h": header, "driver.cpp": driver, "tally.cpp": SOLUTION}
    return write(folder, files | {"assignment.yaml": text})


@pytest.fixture(scope="module")
def tally(tmp_path_factory):
    return grader_of(write_tally(tmp_path_factory.mktemp("tally")))


def report_with(tally, old, new):
    assert old in SOLUTION
    return report_on(tally, SOLUTION.replace(old, new), "tally.cpp")


def test_a_derived_exception_with_any_message_is_right(tally):
    own = 'struct E : std::out_of_range { E() : out_of_range("x") {} };\nint Tally::at'
    text = SOLUTION.replace("int Tally::at", own).replace(
        'std::out_of_range("no such item")', "E()"
    )
    assert failures(report_on(tally, text, "tally.cpp")) == {}


def test_a_type_of_the_courses_own_accepts_its_public_subclasses(tmp_path):
    folder = write_tally(tmp_path, "throws: std::out_of_range", "throws: tallies::Error")
    with (folder / "tally.h").open("a") as header:
        header.write("namespace tallies { struct Error {}; struct Other { int n; }; }\n")

    def throwing(bases):
        own = f"struct Mid : {bases} {{}};\nstruct E : Mid {{}};\nint Tally::at"
        text = SOLUTION.replace("int Tally::at", own)
        return text.replace('std::out_of_range("no such item")', "E()")

    (folder / "tally.cpp").write_text(throwing("tallies::Error"))
    grader = grader_of(folder)
    public, private = (
        failures(report_on(grader, throwing(f"tallies::Other, {how} tallies::Error"), "tally.cpp"))
        for how in ("virtual", "private")
    )
    assert (public, private) == ({}, {"bounds": "wrong_answer"})


def test_another_exception_or_none_is_a_wrong_answer(tally):
    text = SOLUTION.replace("std::out_of_range", "std::runtime_error").replace("> 8", "> 99")
    report = report_on(tally, text, "tally.cpp")
    assert failures(report) == {"bounds": "wrong_answer", "sizes": "wrong_answer"}
    said = "threw `std::runtime_error` where it should throw `std::out_of_range`"
    assert said in outcome_of(report, "bounds").summary
    assert "returned where it should throw" in outcome_of(report, "sizes").summary


def test_an_exception_in_place_of_a_value_is_named(tally):
    outcome = outcome_of(report_with(tally, "item < 0", "item <= 0"), "counts")
    assert outcome.verdict.value == "crashed"
    assert 'threw `std::out_of_range` ("no such item")' in outcome.summary


def test_a_missing_function_is_named_at_its_call(tally):
    outcome = outcome_of(
        report_with(
            tally, "int Tally::at(int item) const", "int other(int item, int size, int *counts)"
        ),
        "counts",
    )
    assert "`Tally::at`" in outcome.summary
    assert outcome.findings[0].line == 4


def test_a_pin_that_the_solution_contradicts_is_refused(tmp_path):
    folder = write_tally(tmp_path, "throws: std::out_of_range", "throws: std::range_error")
    with pytest.raises(AssignmentError, match="the reference throws std::out_of_range"):
        Grader(load_assignment(folder), host_sandbox()).prepare()


def test_a_program_that_lets_an_exception_out_is_told_so(tmp_path):
    grader = grader_for(
        tmp_path, {"a": "runs: [{stdout: a}]"}, top="build: {cpp: {compiler: g++}}\n"
    )
    report = report_on(grader, "int main() { throw 1; }", "main.cpp", feedback=False)
    assert outcome_of(report, "a").summary == "The program threw `int`, which nothing caught."


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        ("_ZNK3box3getEi", "box::get"),
        ("_Z5twicei", "twice"),
        ("_ZN2ns3boxC1Ei", "ns::box::box"),
        ("_ZN3boxD2Ev", "box::~box"),
        ("_ZNK3boxplERKS_", "box::operator+"),
        ("_ZlsRSoRK3box", "operator<<"),
        ("_ZNK3box4nameB5cxx11Ev", "box::name"),
        ("_ZN3boxIiE3getEv", "box<...>::get"),
        ("_ZTV3box", "the virtual functions of box"),
        ("plain_c", "plain_c"),
    ],
)
def test_names_are_demangled(symbol, name):
    assert demangled(symbol) == name
