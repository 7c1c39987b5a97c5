from tests.harness.analysis.report.stored import stored  # noqa: F401
