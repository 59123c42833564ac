import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from junitparser import Error, Failure, JUnitXml, Skipped

from grader.basics.text import printable
from grader.render.junit import junit_xml
from tests.render import reports


def parsed(report):
    return JUnitXml.fromstring(junit_xml(report).encode())


def results_by_name(report):
    return {test.name: test.result for suite in parsed(report) for test in suite}


def test_a_failure_has_its_details_in_the_body():
    results = results_by_name(reports.failing())
    assert results["pair"] == []
    (failure,) = results["wheel"]
    assert isinstance(failure, Failure)
    assert failure.message == "1 of 2 hands is wrong."
    assert "AS 2D 3C 4H 5S" in failure.text
    assert "return 1 < 2;" in failure.text


@pytest.mark.parametrize(
    ("kind", "name", "result"),
    [
        ("without valgrind", "memory", Skipped),
        ("in review", "deal", Error),
        ("error", "submission is graded", Error),
        ("warned", "submission builds without warnings", Failure),
        ("not built", "submission builds", Failure),
    ],
)
def test_what_is_no_plain_pass_or_failure(kind, name, result):
    assert [type(item) for item in results_by_name(reports.EVERY_KIND[kind])[name]] == [result]


@pytest.mark.parametrize("report", [*reports.EVERY_KIND.values(), reports.warned()])
def test_the_counts_are_right_and_green_means_passed(report):
    xml = parsed(report)
    stated = (xml.tests, xml.failures, xml.errors, xml.skipped)
    xml.update_statistics()
    assert stated == (xml.tests, xml.failures, xml.errors, xml.skipped)
    assert (xml.failures + xml.errors == 0) == report.passed


@settings(max_examples=50)
@given(st.text(st.sampled_from("<>&\"']\x00\x1b\x85\ud800\uffff♠🂡a"), min_size=1))
def test_any_text_survives(text):
    (failure,) = results_by_name(reports.saying(text))["crash"]
    assert printable(text) in failure.text
