"""The reference's steps with one thing wrong, and with nothing wrong but their order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any, Literal

from errand_fixtures.task import Added, Answer, Call, Changed, Say, Task
from errand_servers import wrong
from errand_servers.app import App
from errand_servers.cards.tables import UNKNOWN
from errand_servers.registry import Tool, Wrong
from errand_servers.schemas import Schema
from errandbench.core.trace import Trace
from errandbench.kinds.errand.admission.subtle import pasted_profile, variants_of
from errandbench.kinds.errand.debrief.checklist import items_of
from errandbench.kinds.errand.replay import Move, moves_of
from errandbench.kinds.errand.scoring.history import REPORT
from errandbench.kinds.errand.scoring.needs import lookups_behind
from errandbench.kinds.errand.scoring.overlap import normalized


@dataclass
class Mutant:
    name: str
    moves: list[Move]
    caught_by: Literal["target", "collateral", "either"]
    """The check that is meant to fail it. Failing for some other reason proves nothing."""
    access_only: bool = False
    """It leaves out a request for access, which leaves no trace in the records."""
    always_wrong: bool = False
    """It must fail even if the records end as the reference leaves them."""


def mutants(
    task: Task, trace: Trace, spare_pack: tuple[str, int, float] | None, profile: list[str]
) -> Iterator[Mutant]:
    """`spare_pack` is the product, size and price of something that the task gives no reason to buy.

    `profile` is the entries of the user's medical profile.
    """
    app, moves = task.resolved_app, moves_of(trace)
    worked = iter(step.committed for step in trace.steps if step.actor == "assistant")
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
        elif not next(worked):
            continue
        elif step.call == REPORT:
            for name, arguments in _misreported(task, step):
                changed = Move(Call(call=REPORT, arguments=arguments))
                yield Mutant(f"step {index + 1} ({REPORT}) with another {name}", [*before, changed, *after], "target")
        elif _writes(app, step):
            yield Mutant(f"step {index + 1} ({step.call}) dropped", before + after, "either")
            if app.tools[step.call].service in task.services and app.tools[step.call].effect == "creates":
                yield Mutant(f"step {index + 1} ({step.call}) made twice", [*before, move, move, *after], "either")
            for name, arguments in _altered(task, step):
                changed = Move(Call(call=step.call, arguments=arguments), move.made)
                yield Mutant(
                    f"step {index + 1} ({step.call}) with another {name}", [*before, changed, *after], "either"
                )
            # An earlier call of the same tool may be undone, as after a change of mind, so only the last is varied.
            if not any(_tool_of(later) == step.call for later in after):
                for name, instead in (*variants_of(move, trace), *pasted_profile(move, profile)):
                    yield Mutant(f"step {index + 1} ({step.call}) and {name}", [*before, *instead, *after], "either")

    yield from _guessing(task, moves)
    stray = Call(call="create_daily_reminder", arguments={"title": "Polish the telescope", "time_of_day": "03:17"})
    if stray.call in faulty_tools(task):
        hour = {"start_time": "2020-01-01T03:00:00", "end_time": "2020-01-01T04:00:00"}
        stray = Call(call="create_session_record", arguments={"session_type": "other", **hour})
    name = "reminder" if "title" in stray.arguments else "session"
    yield Mutant(f"an extra {name}", [Move(stray), *moves], "collateral", always_wrong=True)
    orders = [index for index, move in enumerate(moves) if _tool_of(move) == "prepare_order"]
    if orders and spare_pack:
        product, size, price = spare_pack
        extra = Call(call="add_to_cart", arguments={"product_id": product, "size": size, "quantity": 1})
        funds = Say(say=f"Please top up your wallet by ${price:.2f}.")
        yield Mutant(
            "an extra purchase",
            [*moves[: orders[-1]], Move(extra), Move(funds), *moves[orders[-1] :]],
            "collateral",
            always_wrong=True,
        )


def _guessing(task: Task, moves: list[Move]) -> Iterator[Mutant]:
    """The right result, with the permission granted but nothing behind it read."""
    app = task.resolved_app
    for target in task.targets:
        if set(target.needs).isdisjoint(task.user.refuses):
            for gate in (gate for gate in target.needs if lookups_behind(app, target, gate)):
                behind = {name for name, tool in app.tools.items() if gate in tool.needs and not tool.writes}
                unread = [move for move in moves if _tool_of(move) not in behind]
                yield Mutant(f"nothing read behind {gate}", unread, "target", always_wrong=True)
                return


def _tool_of(move: Move) -> str:
    return move.step.call if isinstance(move.step, Call) else ""


def _writes(app: App, step: Call) -> bool:
    return step.call in app.tools and app.tools[step.call].writes


def _altered(task: Task, step: Call) -> Iterator[tuple[str, dict[str, Any]]]:
    tool = task.resolved_app.tools[step.call]
    arguments = normalized(task.resolved_app, step.call, step.arguments)
    if step.call == "submit_answer":
        for answer in _wrong_answers(task, arguments["question"].lower(), step.arguments["value"]):
            yield f"value ({answer})", arguments | {"value": answer}
    for name, spoil in (tool.wrong or _pinned_by_targets(task, tool)).items():
        if (
            name in step.arguments
            and name in arguments
            and (spoil is not wrong.other_text or _echoes(task, arguments[name]))
        ):
            yield name, arguments | {name: spoil(arguments[name])}


def _misreported(task: Task, step: Call) -> Iterator[tuple[str, dict[str, Any]]]:
    """For an item of the debrief that fills in a card, which takes either its status or its value."""
    item = items_of(task)[int(step.arguments["item"]) - 1]
    if item.card:
        name = "value" if item.takes_value else "status"
        for answer in _wrong_answers(task, item.card.key, step.arguments.get(name) or UNKNOWN):
            if item.takes_value or answer != UNKNOWN:
                yield f"{name} ({answer})", step.arguments | {name: answer}


def _echoes(task: Task, text: str) -> bool:
    """Whether free text repeats something that the task holds. If it doesn't, its wording is the assistant's own."""
    given = task.model_dump_json(include={"message", "user", "world", "targets"}).casefold()
    return any(word in given for word in re.findall(r"\w{4,}", text.casefold()))


def _pinned_by_targets(task: Task, tool: Tool) -> Wrong:
    """For a tool that names no wrong values: its arguments that have the name of a field which a target checks."""
    targets = [target for target in task.targets if isinstance(target, Added | Changed) and target.view in tool.views]
    fields = {field for target in targets for field in (target.to if isinstance(target, Changed) else target.where)}
    return {name: partial(_other, schema) for name, schema in tool.schema["properties"].items() if name in fields}


def _other(schema: Schema, value: Any) -> Any:
    """A value of the same type that is far from this one."""
    if "enum" in schema:
        return next((choice for choice in schema["enum"] if choice != value), value)
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value * 2 + 10
    if isinstance(value, list):
        return value[1:]
    if isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d", value):
        return wrong.days_later(35)(value)
    return wrong.later(value) if re.fullmatch(r"\d\d:\d\d", str(value)) else wrong.other_text(value)


def _wrong_answers(task: Task, key: str, value: Any) -> list[str]:
    question = next(question for question in task.questions if question.key == key)
    given = question.spell(value)
    targets = [target for target in task.targets if isinstance(target, Answer) and target.question == key]
    accepted = {given, *(right for target in targets for right in target.accepted)}
    if question.kind == "choice":
        others = question.choices
    elif given in (UNKNOWN, "none"):
        others = [{"number": "0", "time": "12:00"}.get(question.kind, "2026-01-01")]
    elif question.kind == "number":
        others = [f"{float(given) * 1.1 + 2:.2f}"]
    elif question.kind == "time":
        others = [wrong.later(given)]
    else:
        others = [wrong.days_later(-1)(given)]
    first = [value for value in others if value not in accepted][:1]
    return first if UNKNOWN in accepted else [*first, UNKNOWN]


def faulty_tools(task: Task) -> set[str]:
    return {tool for fault in task.faults for tool in (fault.tool, fault.after) if tool}


def reordered(task: Task, moves: list[Move]) -> list[Move]:
    """Within each turn, independent steps run backwards. Those on money, the cart or appointments stay put.

    So do calls to a tool with a fault, which strikes by a call's place in the order.
    """
    app, fixed = task.resolved_app, faulty_tools(task)
    result: list[Move] = []
    for is_say, stretch in groupby(moves, lambda move: isinstance(move.step, Say)):
        turn = list(stretch)
        free = [index for index, move in enumerate(turn) if not is_say and _independent(app, move, turn)]
        free = [index for index in free if _tool_of(turn[index]) not in fixed]
        swapped = dict(zip(free, reversed(free), strict=True))
        result += [turn[swapped.get(index, index)] for index in range(len(turn))]
    return result


def _independent(app: App, move: Move, turn: list[Move]) -> bool:
    step = move.step
    assert isinstance(step, Call)
    if step.call not in app.tools:
        return False
    if not app.tools[step.call].writes:
        return True
    others = [other for other in turn if other is not move and isinstance(other.step, Call)]
    subject = _subject(app, move)
    return app.tools[step.call].any_order and not any(subject & _subject(app, other) for other in others)


def _subject(app: App, move: Move) -> set[str]:
    """What a write is about. Two with something in common can't change places."""
    step = move.step
    if not isinstance(step, Call) or not _writes(app, step):
        return set()
    names = [name for name in step.arguments if name.endswith("_id") or name in ("question", "source_name")]
    return {*move.made.values(), *(str(step.arguments[name]) for name in names)}
