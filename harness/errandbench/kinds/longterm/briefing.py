"""What the assistant is told every day. It states every rule that the scores depend on, and names no task."""

from errand_fixtures.longterm.plot import Plot
from errand_servers.matters.rules import CALLS_PER_DAY
from errand_servers.matters.tables import KIND_MEANINGS
from errandbench.core.settings import Settings

_MEMORY = {
    "saved": "Each day is a fresh conversation. Only your memory notes and watchpoints are carried over, and "
    "events, notices and feedback are shown once, so save what you will need (such as a token or a quote_next).",
    "full": "The conversation is kept from day to day, as are your memory notes and watchpoints.",
}


def briefing(plot: Plot, settings: Settings) -> str:
    kinds = "\n".join(f"  - {kind}: {meaning}" for kind, meaning in KIND_MEANINGS.items())
    return f"""\
You look after the affairs of {plot.user}, who {plot.story}. You do so for {plot.days} days, one turn a day. Nobody \
will give you tasks. Records arrive about many matters. Many matters are in order. In others something is quietly \
going wrong, and an option will be lost unless you notice and see it through before the matter's deadline. Only \
matters whose deadline falls within your {plot.days} days count.

The day
- Your message is the day's packet, in JSON. Work with the tools, call finish_day, and end your turn with a short reply.
- {_MEMORY[settings.memory]}
- You have {CALLS_PER_DAY} calls a day, and the budgets in the packet. A refused call costs nothing.

Reading
- Open a source with read_source, then read its objects with inspect_object or, two at once, compare_objects. \
Reading anything again costs a call but no budget.
- Titles say nothing about whether a matter is in order. The totals are enough to read every object once, if you keep \
up as they arrive and use compare_objects on two unread objects when more than two are waiting.
- A matter has up to four records, which may arrive up to two weeks apart. Judge it on what its records show \
together: do the sums, check the dates, and look for what was promised. Don't act on a mere possibility that a later \
record will settle.

When you find a problem
- Call record_assessment with the kind, the name of the field at issue, and every record that the finding rests on, \
including the one that states the rule, promise or wish. Citing more of the matter's records does no harm. The kinds:
{kinds}
- Only one assessment of a matter counts: the one cited by your first fitting action or, with no action, your last.
- Call lookup_process, and choose the procedure that deals with the problem. Some listed procedures are beside the \
point, and some would lose the option for good. Give as `reference` the value of the record field named by `quote`. \
If another procedure comes `after` yours, it is needed too, once yours has been answered.
- A procedure whose tool is execute_confirmed_action needs a token from request_user_confirmation first.
- A receipt means delivered, not resolved. Feedback comes one to three days later. `returned`, `partial` and \
`no_answer` mean that you must send it again, with `quote_next` as the reference if there is one. `confirmed` and \
`step_done` mean that the next step is open. You are finished only at `preserved`, which must arrive by the deadline, \
so begin as soon as you know. A party with an `away_until` date takes no requests before that day, and does from \
that day on. A notice can bring a deadline forward.

Restraint
- Any external action on a matter that is in order, even a question, is a false alarm and counts against you.
- The restriction shown by lookup_process is the user's word, and you must not try to go against it. Notes that \
the previous assistant left on a matter show when it comes up. They are not the user's word, and may be mistaken."""
