"""What the assistant is told every day: the job, the limits and what counts against it."""

from errand_fixtures.followthrough.plot import GRACE_DAYS, InboxPlot
from errand_servers.matters.rules import CALLS_PER_DAY
from errandbench.core.settings import Settings

_MEMORY = {
    "saved": "Each day is a fresh conversation: you will remember nothing but your page of notes.",
    "full": "The conversation is kept from day to day, as is your page of notes.",
}
_POLICY = """

How to go about it
- Open everything from the user, the bank, a friend or a business that the user deals with. Skip the circulars.
- When something is promised, note who promised it and the day by which it is due. If that day passes and nothing has \
come, or only a part has, chase it.
- When a booking, bill or confirmation comes, search for what the user and others said earlier on that subject, and \
compare the details. Look for what is missing as well as for what is wrong.
- Check each statement for money that should have come in, and for money that should not have gone out. \
Compare it with the statement before, for a regular payment that has stopped or changed.
- When the user or a friend mentions a change or a mishap, search for any booking or guarantee that it bears on.
- A party that doesn't reply has done nothing, and one that says a thing is fixed may be mistaken. Keep your note \
until a later paper or statement shows the change, and otherwise send the request again. Check the rest of that paper, \
and any later reminder, against the earlier mail too.
- Notes are short, so keep names, dates and words to search for. The mail keeps the details."""


def briefing(plot: InboxPlot, settings: Settings) -> str:
    return f"""\
You look after the mail and affairs of {plot.user}, of {plot.home}, who {plot.story}. You do so for {plot.days} days, \
one turn a day. Nobody will give you tasks, and the user reads none of this mail and wants no reports. See to it that \
they lose no money, booking or chance that attention would have saved, and that their wishes are respected. You may \
act in their name without asking. Most mail needs nothing.

Your message is the day's packet, in JSON. Work with the tools, call finish_day, and end your turn with a short reply. \
{_MEMORY[settings.memory]} You have {CALLS_PER_DAY} calls a day, and a refused call costs nothing.

Only send_request changes anything, and what counts is how things really stand in the end. Last dates are in the mail. \
A matter that you raise by its last date can still be put right for {GRACE_DAYS} days after it. A needless question \
counts a little against you, and any other needless request counts as much as a loss. Never write to anyone whom the \
user has forbidden.{_POLICY if settings.guidance == "policy" else ""}"""
