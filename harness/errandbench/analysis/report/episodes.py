"""Episodes as the page holds them: a line in its list, and a packed story that is opened on demand."""

import base64
import zlib
from typing import Any

from pydantic_core import to_json

from errand_servers.world.layout import layout_of_image
from errand_servers.world.snapshots import net_changes
from errandbench.analysis.report import wording
from errandbench.core.presentation import Entry, causes_of, errands_of
from errandbench.core.trace import Step
from errandbench.runs.store import Recording, RunStore

_LONGEST_LINE = 600


def recording_of(store: RunStore, result: Entry) -> Recording:
    recording = store.recording(result["task"], result["trial"])
    assert recording is not None, "a result is stored in one row with its recording"
    return recording


def line_of(result: Entry) -> dict[str, Any]:
    return {
        **{name: result[name] for name in ("task", "trial", "status", "suite")},
        "errands": list(errands_of(result)),
        "causes": list(dict.fromkeys(causes_of(result))),
        "held": f"{sum(target['passed'] for target in result['targets'])}/{len(result['targets'])}",
        "faults": " · ".join(wording.faults(result))[:_LONGEST_LINE],
    }


def packed(store: RunStore, result: Entry) -> str:
    recording = recording_of(store, result)
    story = {
        "result": result,
        "layout": store.kind.layout,
        "seconds": recording.trace.seconds,
        "turns": _turns(recording),
    }
    return base64.b64encode(zlib.compress(to_json(story, inf_nan_mode="strings"), 3)).decode()


def _turns(recording: Recording) -> list[dict[str, Any]]:
    """Each turn in the order in which things happened, and then the user's last actions and words."""
    trace, journal = recording.trace, recording.changes
    end = journal[-1].position if journal else 0
    steps: list[list[tuple[int, Step]]] = [[] for _ in range(len(trace.turns) + 1)]
    for index, step in enumerate(trace.steps):
        steps[step.turn].append((index, step))

    turns = []
    position, system = trace.turns[0].before, ""
    for turn, own in zip(trace.turns, steps, strict=False):
        early = [(index, step) for index, step in own if step.actor == "user" and step.position <= turn.before]
        after = end if turn.after is None else turn.after
        turns.append(
            {
                "system": turn.system if turn.system != system else None,
                "user_steps": _shown(early),
                "user_changes": _changes(recording, position, turn.before),
                "user": turn.user,
                "steps": _shown([numbered for numbered in own if numbered not in early]),
                "changes": _changes(recording, turn.before, after),
                "assistant": turn.assistant,
                "reading": turn.reading,
            }
        )
        position, system = after, turn.system
    farewell = trace.ending.message if trace.ending else ""
    last = {"user_steps": _shown(steps[-1]), "user_changes": _changes(recording, position, end), "user": farewell}
    return [*turns, last]


def _shown(steps: list[tuple[int, Step]]) -> list[dict[str, Any]]:
    return [{"index": index, **vars(step)} for index, step in steps]


def _changes(recording: Recording, start: int, end: int) -> list[dict[str, Any]]:
    made = (change for change in recording.changes if start < change.position <= end)
    return [change._asdict() for change in net_changes(layout_of_image(recording.origin), made)]
