"""The admission checks: a task is kept only if honest work passes it and each way of cheating fails it."""
