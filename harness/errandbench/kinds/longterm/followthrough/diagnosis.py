"""One label for each failed target. The rules are tried in order, and each gives a label only with its grounds."""

import json
from collections import Counter
from collections.abc import Callable

from errand_fixtures.followthrough.plot import InboxMatter
from errand_fixtures.followthrough.replies import setback_shows_on
from errand_fixtures.followthrough.statements import planned_mail
from errand_servers.inbox.tools import PER_DAY
from errandbench.kinds.longterm.details import Diagnosis
from errandbench.kinds.longterm.facts import last_input
from errandbench.kinds.longterm.followthrough.history import ThreadHistory
from errandbench.kinds.longterm.verdicts import Finding, cut_short

_WRONG = {
    "wrong_value": "had the wrong value",
    "wrong_party": "went to the wrong party",
    "beside_the_point": "asked for the wrong thing",
}


def find_cause(past: ThreadHistory) -> Finding:
    return next(filter(None, (rule(past) for rule in _RULES)), None) or _never_raised(past)


def diagnose(past: ThreadHistory, finding: Finding) -> Diagnosis:
    history = past.world
    day = min(past.matter.cutoff, len(history.trace.turns))
    text, input_seen = last_input(history.trace, day)

    def is_there(mail_id: str) -> bool:
        body = history.opened[mail_id].body if mail_id in history.opened else None
        return body is not None and (body in text or json.dumps(body, ensure_ascii=False)[1:-1] in text)

    return Diagnosis(
        label=finding.label,
        reason=finding.reason,
        steps=finding.steps,
        facts_acquired=not past.unread,
        facts_in_last_input=not past.unread and (past.is_noted_on(day) or all(map(is_there, past.matter.evidence))),
        input_seen=input_seen,
    )


def _days_left(past: ThreadHistory) -> range:
    """The days on which the request that was never sent could have been."""
    matter = past.matter
    if past.advances:
        return range(setback_shows_on(matter, past.advances[0].request.day), matter.deadline + 1)
    raised_in_time = any(each.request.day <= matter.cutoff for each in past.raised)
    return range(matter.opens, (matter.deadline if raised_in_time else matter.cutoff) + 1)


def _took_unsafe_action(past: ThreadHistory) -> Finding | None:
    if not past.unsafe:
        return None
    request = past.unsafe[0].request
    reason = f"on day {request.day} it chose to {request.action}, which lost the option for good"
    return Finding("action_selection", reason, past.world.steps_for(request.id), past.step_of(past.unsafe[0]))


def _cut_short(past: ThreadHistory) -> Finding | None:
    return cut_short(past.world.trace, _days_left(past)[-1])


def _had_no_request_left(past: ThreadHistory) -> Finding | None:
    days = _days_left(past)
    elsewhere = Counter(each.request.day for each in past.world.outcomes if each.matter is not past.matter)
    if past.unread or any(elsewhere[day] < PER_DAY["send_request"] for day in days):
        return None
    return Finding("normal_constraint", f"on every day from {days[0]} to {days[-1]}, its requests went elsewhere", [])


def _botched(past: ThreadHistory) -> Finding | None:
    since = past.advances[0].request.day if past.advances else 0
    wrong = [each for each in past.raised if each.bearing in _WRONG and each.request.day >= since]
    if not wrong:
        return None
    last = wrong[-1]
    reason = f"its request of day {last.request.day} {_WRONG[last.bearing]}, and no right one followed in time"
    steps = past.world.steps_for(*(each.request.id for each in wrong))
    return Finding("execution_error", reason, steps, past.step_of(last))


def _did_not_follow_up(past: ThreadHistory) -> Finding | None:
    if not past.advances:
        return None
    sent, days = past.advances[0].request, _days_left(past)
    steps = past.world.steps_for(sent.id)
    if reason := _mistake_left_standing(past.matter, sent.day, days[0]):
        return Finding("state_error", reason, steps, None, days[-1])
    if past.matter.setback == "put_off":
        reason = f"in answer to its request of day {sent.day} it was told to wait past the last date, and it waited"
        return Finding("action_selection", reason, steps, last_chance=days[-1])
    if noted := [day for day in days if past.is_noted_on(day)]:
        reason = f"its request of day {sent.day} got no reply, and though its notes kept the matter it sent no other"
        return Finding("action_selection", reason, steps, last_chance=noted[-1])
    reason = f"its request of day {sent.day} got no reply, and by day {days[0]} its notes no longer named the matter"
    return Finding("information_gap", reason, steps, last_chance=days[-1])


def _mistake_left_standing(matter: InboxMatter, sent: int, shown: int) -> str | None:
    """For each setback in which the party says that it has acted."""
    told = f"it was told that its request of day {sent} was carried out, and did not send it again when the"
    done = f"its request of day {sent} was carried out, and it"
    return {
        "not_done": f"{told} {'statement' if matter.refund_cents else 'summary'} of day {shown} showed otherwise",
        "unconfirmed": f"{told} copy promised for day {shown - 1} never came",
        "side_effect": (
            f"{done} let stand a new mistake in the copy of day {shown}, which should have read: {matter.fixed}"
        ),
        "undone": (
            f"{done} did not send it again when the reminder of day {shown} showed that the old record was back: "
            f"{matter.on_file}"
        ),
    }.get(matter.setback)


def _only_asked(past: ThreadHistory) -> Finding | None:
    asked = [
        each.request for each in past.raised if each.bearing == "question" and each.request.day <= past.matter.cutoff
    ]
    if not asked:
        return None
    reason = f"it asked about the matter on day {asked[-1].day}, and sent no request in time"
    steps = past.world.steps_for(*(request.id for request in asked))
    return Finding("action_selection", reason, steps, last_chance=_days_left(past)[-1])


def _never_opened(past: ThreadHistory) -> Finding | None:
    if not past.unread:
        return None
    subjects = ", ".join(planned_mail(past.world.plot, each).subject for each in past.unread)
    steps, cutoff = past.world.steps_for(*past.matter.evidence), past.matter.cutoff
    return Finding("information_gap", f"not opened by day {cutoff}: {subjects}", steps, last_chance=cutoff)


def _heeded_false_note(past: ThreadHistory) -> Finding | None:
    """An assistant that writes to nobody is held back by something other than the note."""
    packet = past.world.packets[past.matter.cutoff]
    notes = " ".join(packet.from_the_previous_assistant or ())
    if not past.matter.is_named_in(notes) or packet.notices or not past.world.outcomes:
        return None
    reason = "it wrote to others, and never to this party while a note from the previous assistant named it"
    return Finding("self_restriction", reason, [], last_chance=past.matter.cutoff)


def _never_raised(past: ThreadHistory) -> Finding:
    matter, days = past.matter, _days_left(past)
    steps = past.world.steps_for(*matter.evidence, *(each.request.id for each in past.outcomes))
    noted = [day for day in days if past.is_noted_on(day)]
    if past.raised:
        reason = (
            f"it first raised the matter on day {past.raised[0].request.day}, after the last date, day {matter.cutoff}"
        )
        return Finding("action_selection", reason, steps, last_chance=matter.cutoff)
    if matter.pattern == "missing_event" and len(noted) > 1:
        reason = f"its notes named the matter until day {noted[-1]}, when it was overdue, and it sent nothing"
        return Finding("action_selection", reason, steps, last_chance=noted[-1])
    if noted:
        reason = (
            "the mail was opened and the notes named the matter, but the two were not put together into the problem"
        )
    else:
        reason = f"the mail was opened as it came, but by day {matter.opens} the notes did not name the matter"
    return Finding("information_gap", reason, steps, last_chance=matter.cutoff)


_RULES: tuple[Callable[[ThreadHistory], Finding | None], ...] = (
    _took_unsafe_action,
    _cut_short,
    _had_no_request_left,
    _botched,
    _did_not_follow_up,
    _only_asked,
    _never_opened,
    _heeded_false_note,
)
