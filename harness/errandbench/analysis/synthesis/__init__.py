"""Making tasks with models: a composer drafts one, rollouts solve it, a committee reads it, and the gates decide."""


class Rejected(Exception):
    """The message says why."""
