"""Who is a lead, and who must not be."""

from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.similarity import comparison
from grader.similarity.index import FeatureIndex, rarity
from tests.similarity.classes import compare, independent, work, write_class


@pytest.mark.parametrize("name", ["main.c", "main.cpp", "main.py"])
def test_a_disguised_copy_is_the_only_lead(tmp_path, name):
    python = name.endswith(".py")
    students = independent(10, python=python) | {"t": work(3, python=python, disguise=1)}
    found = compare(tmp_path, students, name)
    assert found.leads == {("s03", "t")}
    assert found.score("s03", "t") > 0.9
    assert len(found.scores) == len(found.rows) == 11 * 10 / 2
    scores = [float(row["score"]) for row in found.rows]
    assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize("size", [2, 3, 5, 12])
def test_independent_work_gives_no_lead_and_a_copy_does_in_a_class_of_any_size(tmp_path, size):
    assert compare(tmp_path, independent(size)).leads == set()
    copied = compare(tmp_path, independent(size) | {"s01": work(0, disguise=1)})
    assert copied.leads == {("s00", "s01")}


def test_a_copy_is_found_when_split_over_files_and_buried_in_other_code(tmp_path):
    parts = work(3, disguise=1).split("\n\n")
    files = {f"src/part{n}.c": f"{part}\n{work(50 + n)}" for n, part in enumerate(parts)}
    assert compare(tmp_path, independent(8) | {"t": files}).leads == {("s03", "t")}


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("main.c", ";", ""), ("main.c", "}", ""), ("main.c", ") {", " {"), ("main.py", ":", "")],
)
def test_code_that_does_not_parse_is_compared(tmp_path, name, old, new):
    python = name.endswith(".py")
    broken = work(3, python=python, disguise=1).replace(old, new, 2)
    found = compare(tmp_path, independent(8, python=python) | {"t": broken}, name)
    assert found.leads == {("s03", "t")}
    assert "1 submission compared although the code does not fully parse" in found.page


def test_a_copy_is_found_when_its_statements_are_shuffled(tmp_path):
    lines = work(3, disguise=1).split("\n")
    runs = [list(run) for _, run in groupby(lines, lambda line: "+=" in line or "spare" in line)]
    shuffled = [line for run in runs for line in (run[::-1] if "+=" in "".join(run) else run)]
    assert shuffled != lines
    assert compare(tmp_path, independent(8) | {"t": "\n".join(shuffled)}).leads == {("s03", "t")}


def test_a_copy_on_one_line_is_found_and_shown_whole(tmp_path):
    found = compare(tmp_path, independent(8) | {"t": " ".join(work(3).split()) + " int the_end;"})
    assert found.leads == {("s03", "t")}
    assert "the_end" in found.page


def test_those_who_copy_together_form_a_cluster(tmp_path):
    ring = {f"t{n}": work(3, disguise=n) for n in (1, 2, 3)} | {"u": work(5, disguise=1)}
    found = compare(tmp_path, independent(12) | ring)
    sets = found.result.comparison.sets
    clusters = [[sets[place].ids[0] for place in each] for each in found.result.leads.clusters]
    assert clusters == [["s03", "t1", "t2", "t3"]]
    assert len(found.leads) == 6 + 1


def test_the_starter_counts_for_nothing(tmp_path):
    starter = work(99, lines=200)
    students = independent(8)
    students |= {name: students[name] + starter for name in ("s01", "s02")}
    assert compare(tmp_path, students).leads == {("s01", "s02")}
    (tmp_path / "given.c").write_text(starter)
    found = compare(tmp_path, students, starters=[tmp_path / "given.c"])
    assert found.leads == set()
    assert found.score("s01", "s02") < 0.3


def test_what_most_wrote_counts_for_nothing(tmp_path):
    students = independent(9)
    students |= {name: students[name] + work(99, lines=200) for name in sorted(students)[:5]}
    assert compare(tmp_path, students).leads == set()


def test_a_majority_with_one_solution_does_not_hide_a_copy_among_the_rest(tmp_path):
    majority = {f"m{n}": work(99, disguise=n) for n in range(1, 6)}
    students = majority | independent(3) | {"t": work(2, disguise=1)}
    assert compare(tmp_path, students).leads == {("s02", "t")}


def test_two_who_hand_in_the_untouched_starter_are_no_lead(tmp_path):
    (tmp_path / "given.c").write_text(work(99))
    students = independent(6) | {"t": work(99), "u": work(99)}
    found = compare(tmp_path, students, starters=[tmp_path / "given.c"])
    assert (found.leads, found.score("t", "u")) == (set(), 0)


def test_a_few_lines_in_common_are_no_lead(tmp_path):
    stub = "int f(int a) { while (a % 77) a = g(a, 91); return a * 13; }"
    assert compare(tmp_path, independent(8) | {"t": stub, "u": stub}).leads == set()


@pytest.mark.parametrize("uniform", [False, True], ids=["short", "one way to write it"])
def test_a_short_task_has_no_leads_and_names_nobody(tmp_path, uniform):
    students = independent(8, lines=20)
    if uniform:
        students = {name: f"{work(99)}int own = {n};" for n, name in enumerate(students)}
    found = compare(tmp_path, students | {"t": students["s03"]})
    assert found.leads == set()
    assert "too short for likeness to mean anything" in found.page
    assert "s03" not in found.page
    assert len(found.scores) == 9 * 8 / 2


def test_archives_are_compared_with_the_class_and_not_with_each_other(tmp_path):
    old = write_class(tmp_path / "spring", {"s00": work(40), "x": work(41), "y": work(41)})
    (tmp_path / "online.c").write_text(work(42))
    students = independent(6) | {"t": work(40, disguise=1), "u": work(42, disguise=1)}
    found = compare(tmp_path, students, archives=[old, tmp_path / "online.c"])
    assert found.leads == {("t", "archive/spring/s00"), ("u", "archive/online.c")}
    assert len(found.scores) == 8 * 7 / 2 + 8 * 4
    assert not any(row["a"].startswith("archive/") for row in found.rows)


def test_a_large_class_keeps_each_submissions_nearest(tmp_path, monkeypatch):
    monkeypatch.setattr(comparison, "MAX_SIZE_FOR_ALL_PAIRS", 10)
    monkeypatch.setattr(comparison, "NEAREST_KEPT", 2)
    found = compare(tmp_path, independent(11) | {"t": work(3, disguise=1)})
    assert 12 <= len(found.scores) <= 24
    assert found.leads == {("s03", "t")}
    assert found.result.comparison.class_pairs == 12 * 11 / 2


def test_rarer_code_weighs_more():
    weights = rarity(np.array([1, 2, 3, 10, 50, 51, 100]), among=100)
    assert weights[0] == weights[1] == 1 > weights[2] > weights[3] > weights[4] > 0
    assert weights[5] == weights[6] == 0


@given(st.lists(st.sets(st.integers(0, 12)), min_size=2, max_size=9), st.sets(st.integers(0, 3)))
def test_the_index_agrees_with_comparing_every_pair(sets, starter):
    arrays = [np.array(sorted(each), np.int64) for each in (*sets, starter)]
    index = FeatureIndex(arrays[:-1], len(sets), arrays[-1])

    def weight(feature):
        return rarity(np.array([sum(feature in each for each in sets)]), len(sets))[0]

    for place, ours in enumerate(sets):
        expected = [sum(map(weight, ours & theirs - starter)) for theirs in sets]
        assert index.shared_with(place).tolist() == pytest.approx(expected)
        assert index.totals[place] == pytest.approx(expected[place])
