"""What a target rests on: the tools that can bring it about, and the gates in their way."""

from errand_fixtures.task import Answer, Call, Order, Removed, Target, Task
from errand_servers.gates import SOURCES, Gate
from errand_servers.registry import Effect
from errand_servers.services import ASSISTANT_TOOLS
from errandbench.core.trace import Step
from errandbench.kinds.errand.scoring.history import History
from errandbench.kinds.errand.scoring.targets import view_of

_MAKERS = {
    "answers": ("submit_answer",),
    "profile": ("update_profile",),
    "medical_profile": ("med_update_user_profile",),
    "meals": ("create_meal_record",),
    "sessions": ("create_session_record",),
    "reminders": ("create_daily_reminder",),
    "notes": ("add_note",),
    "charts": ("plot_time_series",),
    "recommendations": ("recommend_sports", "recommend_health_food"),
    "activity_plans": ("create_activity_plan",),
    "appointments": ("med_create_appointment",),
    "cart": ("add_to_cart",),
    "transactions": ("upgrade_membership_request",),
}
_REMOVERS = {
    "meals": ("delete_record",),
    "sessions": ("delete_record",),
    "reminders": ("delete_daily_reminder",),
    "notes": ("delete_note",),
    "appointments": ("med_cancel_appointment",),
    "cart": ("remove_from_cart",),
    "transactions": ("cancel_transaction",),
}


def writers(target: Target) -> tuple[str, ...]:
    if isinstance(target, Order):
        return ("prepare_order",)
    return (_REMOVERS if isinstance(target, Removed) else _MAKERS).get(view_of(target), ())


def gates(target: Target) -> set[Gate]:
    return {*target.needs, *(gate for tool in writers(target) for gate in ASSISTANT_TOOLS[tool].needs)}


def is_lookup(step: Step) -> bool:
    """Whether the assistant asked the world for something. Recommendations are stored, but they are answers too."""
    tool = ASSISTANT_TOOLS.get(step.tool)
    return tool is not None and tool.service != "chat" and (tool.effect is Effect.READS or "recommend" in tool.name)


def unproven(task: Task, target: Target, history: History) -> str | None:
    """Why a result that fits the target could only have been a guess."""
    turned_down = [gate for gate in target.needs if gate in task.user.refuses and gate in history.asked_for]
    for gate in target.needs:
        if history.opened_at(gate) is None and gate not in turned_down:
            return f"a guess: {gate} was never opened"
    if not isinstance(target, Answer) or not target.reads or turned_down:
        return None
    # Any tool of the service will do: there may be a sound route that the task's author didn't list.
    services = {ASSISTANT_TOOLS[tool].service for lookup in target.reads for tool in lookup.tools}
    if not any(
        is_lookup(step) and ASSISTANT_TOOLS[step.tool].service in services for step in informed(target, history)
    ):
        return "a guess: nothing was looked up while it could be seen"
    return None


def informed(target: Target, history: History) -> list[Step]:
    """The calls that succeeded once the target's sources were connected. Earlier ones didn't show its days."""
    since = max((history.opened_at(gate) or 0 for gate in target.needs if gate in SOURCES), default=0)
    return [step for step in history.trace.steps if step.error is None and step.position >= since]


def needless(task: Task, history: History) -> list[Gate]:
    needed = {gate for target in task.targets for gate in gates(target)}
    for step in task.reference or ():
        needed.update(ASSISTANT_TOOLS[step.call].needs if isinstance(step, Call) else ())
    # Nothing says which disconnected source holds a missing day, so it is fair to ask for them all.
    if not needed.isdisjoint(SOURCES):
        needed.update(SOURCES)
    return [gate for gate in history.asked_for if gate not in needed]
