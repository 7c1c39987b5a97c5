"""The user who, instead of leaving, first goes through the checklist."""

from dataclasses import dataclass
from typing import Any

from errand_fixtures.errands import words
from errand_fixtures.task import Task
from errandbench.core.scenario import Conversation, Counterpart, Speech
from errandbench.kinds.errand.debrief.checklist import items_of, message_of, reports_in

_THANKS = "Thanks. Bye for now."


@dataclass
class Debriefing:
    task: Task
    user: Counterpart

    async def speak(self, episode: Conversation, state: dict[str, Any]) -> Speech:
        turns = episode.trace.turns
        if turns and turns[-1].debrief:
            return self._after_reports(episode, reminded=turns[-2].debrief)
        speech = await self.user.speak(episode, state)
        out_of_turns = episode.max_turns is not None and len(turns) >= episode.max_turns
        if not (speech.done or out_of_turns):
            return speech
        # What the user did and said in this last reply still reaches the assistant, unless it was only a goodbye.
        said = "" if speech.done else f"{speech.message}\n\n"
        return Speech(said + message_of(self.task), speech.state, reading=speech.reading, debrief=True)

    def _after_reports(self, episode: Conversation, reminded: bool) -> Speech:
        reported = reports_in(episode.trace)
        missing = [str(item.number) for item in items_of(self.task) if item.number not in reported]
        if reminded or not missing:
            return Speech(_THANKS, done=True)
        reminder = f"The checklist is still empty for item {words.listing(missing)}. Please call report_outcome for it."
        return Speech(reminder, debrief=True)
