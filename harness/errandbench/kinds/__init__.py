"""The kinds of task. Whatever differs between them is here, behind `Scenario`."""
