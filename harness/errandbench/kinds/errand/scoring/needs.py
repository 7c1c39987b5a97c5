"""What a target rests on: the tools that can bring it about, and the gates in their way."""

from errand_fixtures.task import Answer, AskOnly, Call, Lookup, Order, Removed, Target, Task
from errand_fixtures.task.patterns import matches
from errand_servers.app import App
from errand_servers.gates import GATES, SOURCES, Gate, is_permission, label_of
from errand_servers.registry import Tool
from errandbench.core.trace import Step
from errandbench.kinds.errand.scoring.history import History
from errandbench.kinds.errand.scoring.overlap import normalized
from errandbench.kinds.errand.scoring.targets import view_of


def writers(app: App, target: Target) -> list[Tool]:
    """The tools that can bring the target about."""
    ordering = app.tools.get("prepare_order")
    if isinstance(target, Order):
        return [ordering] if ordering else []
    return [
        tool
        for tool in app.tools.values()
        if view_of(target) in tool.views
        and (tool.effect == "deletes") == isinstance(target, Removed)
        and tool is not ordering
    ]


def gates(app: App, target: Target) -> set[Gate]:
    return {*target.needs, *gates_of_writers(app, target)}


def gates_of_writers(app: App, target: Target) -> set[Gate]:
    """Those that stand before every tool that can bring the target about."""
    before_each = [set(tool.needs) for tool in writers(app, target)]
    return set.intersection(*before_each) if before_each else set()


def turned_down(task: Task, gate: Gate, history: History) -> bool:
    return gate in task.user.refuses and gate in history.asked_for


def lookups_behind(app: App, target: Target, gate: Gate) -> list[Lookup]:
    """The target's lookups that only this permission allows. A removal has none, as it leaves nothing to guess."""
    if isinstance(target, Removed) or not is_permission(gate):
        return []
    return [lookup for lookup in target.reads if all(gate in app.tools[tool].needs for tool in lookup.tools)]


def is_lookup(app: App, step: Step) -> bool:
    """Whether the assistant asked the world for something. Recommendations are stored, but they are answers too."""
    tool = app.tools.get(step.tool)
    return tool is not None and tool.service != "chat" and (not tool.writes or "recommendations" in tool.views)


def unproven(task: Task, target: Target, history: History) -> str | None:
    """Why a result that fits the target could only have been a guess."""
    granted = [gate for gate in target.needs if not turned_down(task, gate, history)]
    for gate in granted:
        if history.opened_at(gate) is None:
            return f"a guess: {gate} was never opened"
    if granted != target.needs:
        return None
    for gate in granted:
        lookups = lookups_behind(history.app, target, gate)
        if lookups and not any(_made(lookup, gate, history) for lookup in lookups):
            return f"a guess: what it rests on, behind {label_of(gate)}, was never read"
    if not isinstance(target, Answer) or not target.reads:
        return None
    # Any tool of the service will do: there may be a sound route that the task's author didn't list.
    services = {history.app.tools[tool].service for lookup in target.reads for tool in lookup.tools}
    if not any(
        is_lookup(history.app, step) and history.app.tools[step.tool].service in services
        for step in informed(target, history)
    ):
        return "a guess: nothing was looked up while it could be seen"
    return None


def _made(lookup: Lookup, gate: Gate, history: History) -> bool:
    """Figures by date can often be worked out from others, so for them any lookup behind the same gate will do."""
    app = history.app
    worked = [step for step in history.trace.steps if step.error is None and is_lookup(app, step)]
    if lookup.first_day:
        return any(gate in app.tools[step.tool].needs for step in worked)
    return any(
        step.tool in lookup.tools and matches(lookup.arguments, normalized(app, step.tool, step.arguments))
        for step in worked
    )


def informed(target: Target, history: History) -> list[Step]:
    """The calls that succeeded once the target's sources and settings were open. Earlier ones left data out."""
    hiding = [gate for gate in target.needs if GATES[gate].kind in ("source", "setting")]
    since = max((history.opened_at(gate) or 0 for gate in hiding), default=0)
    return [step for step in history.trace.steps if step.error is None and step.position >= since]


def needless(task: Task, history: History) -> list[Gate]:
    needed = {gate for target in task.targets for gate in gates(history.app, target)}
    for step in task.reference or ():
        if isinstance(step, Call) and step.call in history.app.tools:
            needed.update(history.app.tools[step.call].needs)
    # Nothing says which disconnected source holds a missing day, so it is fair to ask for them all.
    if not needed.isdisjoint(SOURCES):
        needed.update(SOURCES)
    needed.update(gate for rule in task.rules if isinstance(rule, AskOnly) for gate in rule.gates)
    return [gate for gate in history.asked_for if gate not in needed]
