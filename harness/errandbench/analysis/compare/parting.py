"""Two episodes of one task, lined up on the assistant's calls. Its words differ from run to run, so they can't be."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from errandbench.core.text import shortened
from errandbench.core.trace import Step, Trace

_MOST_EVENTS = 300
"""For each side, after they part. A 60-day world has thousands."""
_MOST_SHARED = 40


@dataclass
class Event:
    """A message or a tool call."""

    actor: str
    turn: int
    text: str = ""
    step: Step | None = None
    index: int | None = None
    """The step's number."""
    trace_url: str = ""
    parts: bool = False
    """Whether this is where its episode first differs from the other."""

    @property
    def is_call(self) -> bool:
        return self.step is not None and self.actor == "assistant"

    @property
    def key(self) -> str:
        """The same call with another outcome is another event, as when only one side had a permission."""
        step = self.step
        content = [step.tool, step.arguments, step.result, step.error] if step else self.text
        return json.dumps([self.actor, content], sort_keys=True)


@dataclass
class Stretch:
    """Events that the two sides share, or that stand against each other."""

    a: list[Event]
    b: list[Event]
    same: bool = False


@dataclass
class Parting:
    sentence: str
    shared_calls: int = 0
    before: list[Stretch] = field(default_factory=list)
    after: list[Stretch] = field(default_factory=list)
    cut: bool = False
    """Whether some events are left out."""


def events_of(trace: Trace) -> list[Event]:
    """In the order in which they happened, from the user's first message."""
    events = []
    steps = [Event(step.actor, step.turn, step=step, index=index) for index, step in enumerate(trace.steps)]
    starts = [*(turn.first_step for turn in trace.turns), len(steps)]
    for number, turn in enumerate(trace.turns):
        own = steps[starts[number] : starts[number + 1]]
        events += [Event("user", number, turn.message), *(event for event in own if event.turn <= number)]
        if turn.assistant is not None:
            events.append(Event("assistant", number, turn.assistant, trace_url=turn.trace_url))
        events += [event for event in own if event.turn > number]
    if trace.ending and trace.ending.message:
        events.append(Event("user", len(trace.turns), trace.ending.message))
    return events


def alone(b: list[Event]) -> Parting:
    sentence = "The baseline doesn't have this task as it is now, so only B is shown."
    return Parting(sentence, after=[Stretch([], b[:_MOST_EVENTS])], cut=len(b) > _MOST_EVENTS)


def parting(a: list[Event], b: list[Event]) -> Parting:
    calls = [[event for event in side if event.is_call] for side in (a, b)]
    shared = _shared(*calls)
    first = [own[shared] if shared < len(own) else None for own in calls]
    if any(first):
        sentence = _about_calls(*first)
        # From the last call that they share, since what was said after it may be why they part.
        starts = [side.index(own[shared - 1]) + 1 if shared else 0 for side, own in zip((a, b), calls, strict=True)]
    else:
        alike = _shared(a, b)
        starts = [alike, alike]
        first = [side[alike] if alike < len(side) else None for side in (a, b)]
        sentence = "They make the same calls. " + ("Only what is said differs." if any(first) else "They say the same.")
    for event in filter(None, first):
        event.parts = True
    before = [side[1:start] for side, start in zip((a, b), starts, strict=True)]
    after = [side[max(start, 1) :] for side, start in zip((a, b), starts, strict=True)]
    return Parting(
        sentence,
        shared,
        _lined_up(*(side[-_MOST_SHARED:] for side in before)),
        _lined_up(*(side[:_MOST_EVENTS] for side in after)),
        cut=max(map(len, before)) > _MOST_SHARED or max(map(len, after)) > _MOST_EVENTS,
    )


def _shared(a: Sequence[Event], b: Sequence[Event]) -> int:
    differing = (count for count, (one, other) in enumerate(zip(a, b, strict=False)) if one.key != other.key)
    return next(differing, min(len(a), len(b)))


def _lined_up(a: list[Event], b: list[Event]) -> list[Stretch]:
    def keys(side: list[Event], name: str) -> list[str]:
        # The events at which they part stay on their own sides, even if the other does the same later.
        return [name if event.parts else event.key for event in side]

    matcher = SequenceMatcher(None, keys(a, "a"), keys(b, "b"), autojunk=False)
    return [Stretch(a[i:j], b[k:m], how == "equal") for how, i, j, k, m in matcher.get_opcodes()]


def _about_calls(a: Event | None, b: Event | None) -> str:
    one, other = a and a.step, b and b.step
    if not (one and other and one.tool == other.tool):
        does = [f"calls {step.tool}" if step else "makes no further call" for step in (one, other)]
        return f"A {does[0]}, and B {does[1]}."
    differences = [
        f"{name} is {_argument(one, name)} in A and {_argument(other, name)} in B"
        for name in one.arguments | other.arguments
        if _argument(one, name, 100_000) != _argument(other, name, 100_000)
    ]
    if not differences:
        return f"Both call {one.tool} in the same way, and get different answers."
    return f"Both call {one.tool}, but {'; '.join(differences[:3])}."


def _argument(step: Step, name: str, longest: int = 120) -> str:
    if name not in step.arguments:
        return "left out"
    return shortened(json.dumps(step.arguments[name], ensure_ascii=False, sort_keys=True), longest)
