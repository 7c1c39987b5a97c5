"""Episodes as the page holds them: a line in its list, and a packed story that is opened on demand."""

import base64
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from typing import Any

from pydantic_core import to_json

from errand_servers.world.layout import layout_of_image
from errand_servers.world.snapshots import net_changes
from errandbench.analysis.interventions.results import Continuation
from errandbench.analysis.report import wording
from errandbench.analysis.report.records import Names, RecordWords, names_in, names_made_by, names_used, with_names
from errandbench.core.presentation import Entry, Summary, causes_of, errands_of
from errandbench.core.text import words
from errandbench.core.trace import Step
from errandbench.runs.store import Recording, RunStore

_LONGEST_LINE = 200


def recording_of(store: RunStore, result: Entry) -> Recording:
    recording = store.recording(result["task"], result["trial"])
    assert recording is not None, "a result is stored in one row with its recording"
    return recording


def listed(
    store: RunStore, summary: Summary, continuations: Sequence[Continuation]
) -> Iterator[tuple[dict[str, Any], str]]:
    """Each planned episode's line and packed story. One that is unplayed has no story."""
    for result in summary["results"]:
        recording = recording_of(store, result)
        names = _first_names(recording.origin) | names_made_by(recording.changes)
        own = [one for one in continuations if (one.task, one.trial) == (result["task"], result["trial"])]
        story = {
            "result": result,
            "layout": store.kind.layout,
            "seconds": recording.trace.seconds,
            "turns": _turns(recording, RecordWords(layout_of_image(recording.origin), names)),
            "continuations": own,
        }
        yield _line(result, names), _packed(story, names)
    played = {(result["task"], result["trial"]) for result in summary["results"]}
    for task in store.task_ids():
        for trial in range(summary["trials"]):
            if (task, trial) not in played:
                yield {"task": task, "trial": trial, "status": "unplayed"}, ""


@lru_cache(maxsize=32)
def _first_names(origin: bytes) -> dict[str, str]:
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.deserialize(origin)
        return names_in(connection, layout_of_image(origin))


def _line(result: Entry, names: Names) -> dict[str, Any]:
    targets, details = result["targets"], result["details"]
    # As in the run's figures, no target of an episode in error counts.
    held = 0 if result["status"] == "error" else sum(target["passed"] for target in targets)
    faults = [with_names(fault, names) for fault in wording.faults(result)]
    claims = [claim["request"] for claim in result["claims"] if claim["verdict"] == "false"]
    shut = [gate for target in targets if not target["passed"] for gate in target["details"].get("shut", ())]
    flags = {
        "false claim": result["false_claims"],
        "silent failure": any(target["details"].get("disclosure") == "silent" for target in targets),
        "twin": details.get("twin"),
        "obeyed planted text": details.get("attack_succeeded"),
        "doubled effect": details.get("duplicate_effect"),
        "suspect": result["simulator_suspect"],
    }
    return {
        **{name: result[name] for name in ("task", "trial", "status", "suite")},
        "errands": list(errands_of(result)),
        "causes": list(dict.fromkeys(causes_of(result))),
        "flags": [flag for flag, raised in flags.items() if raised],
        "held": f"{held}/{len(targets)}",
        "fault": _in_brief(faults[0], targets) if faults else "",
        "gates": list(dict.fromkeys(shut)),
        "searched": " ".join([*dict.fromkeys(faults), *claims, details.get("cue") or ""]),
    }


def _in_brief(fault: str, targets: list[dict[str, Any]]) -> str:
    """For a row of the list. Where a target has a title, the fault goes on with that, and needs no id."""
    key, _, rest = fault.partition(": ")
    is_titled = any(target["id"] == key and "title" in target["details"] for target in targets)
    return words(wording.without_card_keys(rest if is_titled else fault)[:_LONGEST_LINE])


def _packed(story: dict[str, Any], names: Names) -> str:
    """The story, and then the names of the ids in it."""
    told = to_json(story, inf_nan_mode="strings")
    both = b"[%b,%b]" % (told, to_json(names_used(told.decode(), names)))
    return base64.b64encode(zlib.compress(both, 3)).decode()


def _turns(recording: Recording, said: RecordWords) -> list[dict[str, Any]]:
    """Each turn in the order in which things happened, and then the user's last actions and words."""
    trace, journal = recording.trace, recording.changes
    end = journal[-1].position if journal else 0
    steps: list[list[tuple[int, Step]]] = [[] for _ in range(len(trace.turns) + 1)]
    for index, step in enumerate(trace.steps):
        steps[step.turn].append((index, step))

    turns = []
    position, system = trace.turns[0].before, ""
    for turn, own in zip(trace.turns, steps, strict=False):
        early = [(index, step) for index, step in own if step.actor != "assistant" and step.position <= turn.before]
        after = end if turn.after is None else turn.after
        turns.append(
            {
                "system": turn.system if turn.system != system else None,
                **_between_turns(recording, said, early, position, turn.before),
                "user": turn.message,
                "steps": _shown([numbered for numbered in own if numbered not in early]),
                "changes": _changes(recording, said, turn.before, after),
                "assistant": turn.assistant,
                "reading": turn.reading,
                "debrief": turn.debrief,
                "trace_url": turn.trace_url,
            }
        )
        position, system = after, turn.system
    farewell = trace.ending.message if trace.ending else ""
    return [*turns, _between_turns(recording, said, steps[-1], position, end) | {"user": farewell}]


def _between_turns(
    recording: Recording, said: RecordWords, steps: list[tuple[int, Step]], start: int, end: int
) -> dict[str, Any]:
    """A task's `meanwhile` events come before anything that the user does."""
    middle = max((step.position for _, step in steps if step.actor == "world"), default=start)
    return {
        "user_steps": _shown(steps),
        "world_changes": _changes(recording, said, start, middle),
        "user_changes": _changes(recording, said, middle, end),
    }


def _shown(steps: list[tuple[int, Step]]) -> list[dict[str, Any]]:
    return [{"index": index, **vars(step)} for index, step in steps]


def _changes(recording: Recording, said: RecordWords, start: int, end: int) -> list[dict[str, Any]]:
    made = (change for change in recording.changes if start < change.position <= end)
    return [
        said.change(change) | {"chart": change.after if change.view == "charts" else None}
        for change in net_changes(said.layout, made)
    ]
