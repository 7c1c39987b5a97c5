from tests.harness.report.stored import stored  # noqa: F401
