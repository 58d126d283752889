"""A parity test that skips has not compared the two languages, so it counts as a failure."""

from collections.abc import Generator

import pytest

Report = pytest.TestReport | pytest.CollectReport


def _fail_if_skipped(report: Report) -> Report:
    if report.skipped:
        report.outcome = "failed"
        report.longrepr = f"A parity test may not skip: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport() -> Generator[None, Report, Report]:
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report() -> Generator[None, Report, Report]:
    return _fail_if_skipped((yield))
