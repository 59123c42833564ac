"""Settings and fixtures that all tests share."""

import os
import signal

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# The search for suspect lines would lengthen every test of a wrong submission. Its own ask for it.
os.environ.setdefault("GRADER_LOCATE", "0")

# A shell's background job ignores Ctrl-C, and would pass that on to the programs that tests stop.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("GRADER_TESTS_ALLOW_NO_SKIP"):
        report.outcome = "failed"
        report.longrepr = f"Skipped where every tool should be present: {report.longrepr}"
    return report
