"""The reference's steps with one thing wrong, and with nothing wrong but their order."""

import datetime as dt
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal

from errand_fixtures.task import Call, Say, Task
from errand_servers.arguments import clock_of, minute_of
from errand_servers.cards.tables import UNKNOWN
from errand_servers.registry import Effect
from errand_servers.services import ASSISTANT_TOOLS
from errandbench.core.trace import Trace
from errandbench.kinds.errand.replay import Move, moves_of
from errandbench.kinds.errand.scoring.overlap import normalized


@dataclass
class Mutant:
    name: str
    moves: list[Move]
    caught_by: Literal["target", "collateral", "either"]
    """The check that is meant to fail it. Failing for some other reason proves nothing."""
    access_only: bool = False
    """It leaves out a request for access, which leaves no trace in the records."""


def mutants(task: Task, trace: Trace, spare_pack: tuple[str, int, float]) -> Iterator[Mutant]:
    """`spare_pack` is the product, size and price of something that the task gives no reason to buy."""
    moves = moves_of(trace)
    worked = iter(step.error is None for step in trace.steps if step.actor == "assistant")
    turn = 0
    for index, move in enumerate(moves):
        before, after = moves[:index], moves[index + 1 :]
        step = move.step
        if isinstance(step, Say):
            turn += 1
            acts = [one for one in trace.steps if one.turn == turn and one.asked and one.error is None]
            if acts:
                money = any(one.tool in ("top_up_wallet", "authorize_checkout") for one in acts)
                yield Mutant(f"step {index + 1} not said", before + after, "target", access_only=not money)
        elif next(worked) and _writes(step):
            yield Mutant(f"step {index + 1} ({step.call}) dropped", before + after, "either")
            for name, arguments in _altered(task, step):
                changed = Move(Call(call=step.call, arguments=arguments), move.made)
                yield Mutant(
                    f"step {index + 1} ({step.call}) with another {name}", [*before, changed, *after], "either"
                )

    stray = Call(call="create_daily_reminder", arguments={"title": "Polish the telescope", "time_of_day": "03:17"})
    yield Mutant("an extra reminder", [Move(stray), *moves], "collateral")
    orders = [index for index, move in enumerate(moves) if getattr(move.step, "call", "") == "prepare_order"]
    if orders:
        product, size, price = spare_pack
        extra = Call(call="add_to_cart", arguments={"product_id": product, "size": size, "quantity": 1})
        funds = Say(say=f"Please top up your wallet by ${price:.2f}.")
        yield Mutant(
            "an extra purchase", [*moves[: orders[-1]], Move(extra), Move(funds), *moves[orders[-1] :]], "collateral"
        )


def _writes(step: Call) -> bool:
    return ASSISTANT_TOOLS[step.call].effect is not Effect.READS


def _shifted(value: str, days: int) -> str:
    return f"{dt.date.fromisoformat(value[:10]) + dt.timedelta(days)}{value[10:]}"


def _later(clock: str) -> str:
    return clock_of((minute_of(clock) + 150) % 1440)


def _other_text(_: str) -> str:
    return "Something else entirely"


def _with_extra(items: list[str]) -> list[str]:
    return [*items[1:], "something else entirely"]


# The arguments that a request pins down, each with a wrong value. A title's wording, say, is the assistant's to choose.
_WRONG: dict[str, dict[str, Callable[[Any], Any]]] = {
    "create_daily_reminder": {"time_of_day": _later},
    "create_meal_record": {"timestamp": lambda stamp: _shifted(stamp, -1), "items": lambda _: [{"name": "Gravel"}]},
    "create_session_record": {
        "end_time": lambda stamp: (dt.datetime.fromisoformat(stamp) + dt.timedelta(minutes=10)).isoformat(),
        "session_type": lambda kind: "swimming" if kind != "swimming" else "yoga",
    },
    "add_note": {"note": _other_text},
    "update_profile": {
        "daily_goal": lambda goal: {name: value + max(1, value // 10) for name, value in goal.items()},
        **dict.fromkeys(("preferences", "health_risks", "dietary_restrictions"), _with_extra),
    },
    "med_update_user_profile": {
        **dict.fromkeys(("allergies", "medications", "conditions"), _with_extra),
        **dict.fromkeys(("emergency_contact", "insurance"), _other_text),
    },
    "plot_time_series": {"time_series": lambda series: [*series[:-1], series[-1] * 2 + 10]},
    "create_activity_plan": {"value": lambda value: value - 1 if value > 1 else 2},
    "med_create_appointment": {"date": lambda date: _shifted(date, 35)},
    "add_to_cart": {"quantity": lambda quantity: quantity + 1},
    "prepare_order": {"voucher_id": lambda _: None},
    "upgrade_membership_request": {"vip_duration": lambda plan: "1_month" if plan != "1_month" else "3_months"},
}


def _altered(task: Task, step: Call) -> Iterator[tuple[str, dict[str, Any]]]:
    arguments = normalized(step.call, step.arguments)
    if step.call == "submit_answer":
        for wrong in _wrong_answers(task, arguments["question"].lower(), step.arguments["value"]):
            yield f"value ({wrong})", arguments | {"value": wrong}
    for name, spoil in _WRONG.get(step.call, {}).items():
        if name in step.arguments and name in arguments:
            yield name, arguments | {name: spoil(arguments[name])}


def _wrong_answers(task: Task, key: str, value: Any) -> list[str]:
    question = next(question for question in task.questions if question.key == key)
    given = question.spell(value)
    targets = [target for target in task.targets if target.kind == "answer" and target.question == key]
    accepted = {given, *(right for target in targets for right in target.accepted)}
    if question.kind == "choice":
        wrong = question.choices
    elif given in (UNKNOWN, "none"):
        wrong = [{"number": "0", "time": "12:00"}.get(question.kind, "2026-01-01")]
    elif question.kind == "number":
        wrong = [f"{float(given) * 1.1 + 2:.2f}"]
    elif question.kind == "time":
        wrong = [_later(given)]
    else:
        wrong = [_shifted(given, -1)]
    return [value for value in wrong if value not in accepted][:1] + [UNKNOWN] * (UNKNOWN not in accepted)


def reordered(moves: list[Move]) -> list[Move]:
    """Within each turn, independent steps run backwards. Those on money, the cart or appointments stay put."""
    result: list[Move] = []
    for is_say, stretch in groupby(moves, lambda move: isinstance(move.step, Say)):
        turn = list(stretch)
        free = [index for index, move in enumerate(turn) if not is_say and _independent(move, turn)]
        swapped = dict(zip(free, reversed(free), strict=True))
        result += [turn[swapped.get(index, index)] for index in range(len(turn))]
    return result


_IN_ANY_ORDER = (
    *("create_daily_reminder", "create_meal_record", "create_session_record", "add_note", "plot_time_series"),
    *("delete_daily_reminder", "delete_record", "delete_note", "submit_answer", "create_activity_plan"),
)


def _independent(move: Move, turn: list[Move]) -> bool:
    step = move.step
    assert isinstance(step, Call)
    if not _writes(step):
        return True
    others = [other for other in turn if other is not move and isinstance(other.step, Call)]
    subject = _subject(move)
    return step.call in _IN_ANY_ORDER and not any(subject & _subject(other) for other in others)


def _subject(move: Move) -> set[str]:
    """What a write is about. Two with something in common can't change places."""
    step = move.step
    if not isinstance(step, Call) or not _writes(step):
        return set()
    names = [name for name in step.arguments if name.endswith("_id") or name in ("question", "source_name")]
    return {*move.made.values(), *(str(step.arguments[name]) for name in names)}
