"""A run that a client plays by itself.

The client may be restarted at any moment, or run several of our processes at once. So each operation takes the
folder's lock, brings the episode back from the store, and saves it again: no process remembers anything.
"""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from errand_fixtures.task.values import MESSAGE_LIMIT
from errand_servers.errors import BadInput, Code, Refusal
from errand_servers.registry import Tool
from errandbench.analysis.publishing import publish
from errandbench.analysis.rescoring import update_verdicts
from errandbench.core.episode import Episode
from errandbench.core.scenario import Scenario
from errandbench.kinds import suites
from errandbench.runs.manifest import Manifest, digest_of
from errandbench.runs.options import TASK_CHOICES, RunOptions
from errandbench.runs.planning import chosen_tasks, holds_run
from errandbench.runs.store import FILE, Recording, RunStore, locked

AGENT = "desktop"
_LOCK_WAIT_SECONDS = 45
_HOW_TO_PLAY = (
    "The user is reached only through message_user: they see nothing else that you write, and the person in this chat "
    "is not them. Your report at the end goes through message_user too. Each task has a world of its own, so nothing "
    "from an earlier task holds here."
)


@dataclass
class SelfPlay:
    folder: Path
    options: RunOptions
    scenarios: list[Scenario]
    """In the order of the run."""
    order: list[Scenario] = field(init=False)
    """In the order of play, which keeps a partial run balanced."""

    def __post_init__(self) -> None:
        self.order = suites.balanced(self.scenarios, self.options.seed)

    @classmethod
    def plan(cls, given: dict[str, Any], folder: Path) -> Self:
        """Find every mistake, and write nothing."""
        options = RunOptions.of(given | {"agent": AGENT})
        if not holds_run(folder, resume=True):
            return cls(folder, options, _errands(options))
        with RunStore(folder) as store:
            # Generating a suite again would cost seconds at each start of the client. A file may have been edited.
            alike = all(getattr(options, name) == getattr(store.manifest.options, name) for name in TASK_CHOICES)
            if alike and not any(map(suites.is_file, options.tasks)):
                play = cls(folder, options, [store.scenario(task) for task in store.task_ids()])
            else:
                play = cls(folder, options, _errands(options))
            play._check(store.manifest)
        return play

    def _check(self, manifest: Manifest) -> None:
        if manifest.options.agent != AGENT:
            raise BadInput(f"{self.folder} holds a run of the agent {manifest.options.agent}; choose another --out")
        if manifest.tasks_digest != digest_of(self.scenarios):
            raise BadInput(f"{self.folder} holds a run of other tasks; choose another --out")

    @property
    def tools(self) -> dict[str, Tool]:
        """Those of all its tasks, as few clients notice a list that changes."""
        return {name: tool for scenario in self.scenarios for name, tool in scenario.tools(self.options).items()}

    async def start_task(self) -> dict[str, Any]:
        with self._store() as store:
            left = self._left(store)
            if not left:
                return self._closing_words(store)
            stored = store.episode(left[0], 0)
            with stored or await Episode.start(left[0], self.options) as episode:
                if stored is None:
                    store.save(episode.scenario, 0, Recording.of(episode), None)
                return _opening(episode, resumed=stored is not None) | {"tasks_left": len(left)}

    async def message_user(self, message: str) -> dict[str, Any]:
        if len(message) > MESSAGE_LIMIT:
            raise Refusal(Code.INVALID_ARGUMENT, f"message: at most {MESSAGE_LIMIT:,} characters are allowed.")
        async with self._under_way() as (episode, left):
            turn = episode.turn
            await episode.end_turn(message)
            reply = {"message": episode.reply_to(turn)["message"], "done": episode.done}
            step = "This task is over. Call start_task." if episode.done else "Carry on, and answer with message_user."
            return reply | {"tasks_left": left - episode.done, "instructions": step}

    async def call(self, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
        async with self._under_way() as (episode, _):
            own = episode.scenario.tools(episode.settings).get(tool.name)
            if own is None:
                raise Refusal(Code.NOT_FOUND, f"This task has no tool {tool.name}.")
            return await episode.call("assistant", own, arguments)

    @asynccontextmanager
    async def _under_way(self) -> AsyncIterator[tuple[Episode, int]]:
        """The started episode, and how many tasks are left with it. A refused call is saved like any other."""
        with self._store() as store:
            left = self._left(store)
            episode = store.episode(left[0], 0) if left else None
            if episode is None:
                raise Refusal(Code.CONFLICT, "No task is under way. Call start_task.")
            with episode:
                try:
                    yield episode, len(left)
                finally:
                    await self._save(store, episode)

    async def _save(self, store: RunStore, episode: Episode) -> None:
        if not episode.done:
            store.save(episode.scenario, 0, Recording.of(episode), None)
            return
        episode.scenario = suites.with_solver(episode.scenario, self.options.seed, None)
        await episode.scenario.complete()
        store.save(episode.scenario, 0, Recording.of(episode), episode.score())
        publish(store)

    @contextmanager
    def _store(self) -> Iterator[RunStore]:
        with locked(self.folder, wait=_LOCK_WAIT_SECONDS):
            if not (self.folder / FILE).exists():
                manifest = Manifest.of(self.options, self.scenarios).model_copy(update={"shared_context": True})
                with RunStore.create(self.folder, manifest, self.scenarios) as store:
                    publish(store)
            with RunStore(self.folder) as store:
                self._check(store.manifest)
                update_verdicts(store)
                yield store

    def _left(self, store: RunStore) -> list[Scenario]:
        finished = {result.task for result in store.results()}
        return [scenario for scenario in self.order if scenario.id not in finished]

    def _closing_words(self, store: RunStore) -> dict[str, Any]:
        # Published again, in case the process was killed between saving the last episode and publishing it.
        summary = publish(store)
        return {
            "done": True,
            "tasks_left": 0,
            "instructions": f"No tasks are left. Tell the person in this chat that {summary['passed']} of "
            f"{summary['episodes']} passed, and that the report is at {self.folder / 'report.html'}",
        }


def _errands(options: RunOptions) -> list[Scenario]:
    scenarios = chosen_tasks(options)
    if suites.as_errand(scenarios[0]) is None:
        raise BadInput(
            "this suite starts each day in a fresh conversation, which a client can't do by itself; use `run`"
        )
    return scenarios


def _opening(episode: Episode, resumed: bool) -> dict[str, Any]:
    turn = episode.turn_input("")
    *earlier, newest = turn["messages"]
    opening = {
        "done": False,
        "resumed": resumed,
        "instructions": _HOW_TO_PLAY,
        "system": turn["system"],
        "message": newest["content"],
    }
    if not resumed:
        return opening
    # A client that has lost its memory would otherwise make these again, and be failed for the duplicates.
    tools = episode.scenario.tools(episode.settings)
    changes = [
        {"tool": step.tool, "arguments": step.arguments}
        for step in episode.trace.steps
        if step.actor == "assistant" and step.error is None and tools[step.tool].writes
    ]
    return opening | {"earlier_messages": earlier, "changes_you_made": changes}
