"""The tools of a client that plays a suite by itself: the assistant's own, and two to reach the tasks and the user."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol

import anyio
from mcp.shared.exceptions import MCPError
from mcp_types import INVALID_REQUEST

from errand_servers.errors import BadInput, Code, Refusal
from errand_servers.registry import Tool
from errandbench.interfaces.cli.terminal import WRONG_USE, complain
from errandbench.interfaces.desktop import prompts
from errandbench.interfaces.desktop.stdio import Offer, browse, serve_toolset


class Play(Protocol):
    """`SelfPlay`, which takes too long to import before the first reply."""

    @property
    def tools(self) -> dict[str, Tool]: ...

    async def start_task(self) -> dict[str, Any]: ...

    async def message_user(self, message: str) -> dict[str, Any]: ...

    async def call(self, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]: ...


async def start_task(play: Play) -> dict[str, Any]:
    """Get your briefing and the user's request. Call this first, and again whenever a task is done, until it says that
    none are left. If a task is under way, this returns it again, with the conversation so far."""
    return await play.start_task()


async def message_user(play: Play, message: str) -> dict[str, Any]:
    """Send the user a message, and get their reply. It is the only way to reach them: use it to ask for anything, and
    to report when the work is done. It ends your turn, and may end the task."""
    return await play.message_user(message)


_OWN = {tool.__name__: Tool.of(tool, service="chat", effect="creates") for tool in (start_task, message_user)}


class SuiteToolset:
    def __init__(self, folder: Path, opens_browser: bool) -> None:
        self._folder = folder
        self._opens_browser = opens_browser
        self.tools = dict(_OWN)
        self._play: Play
        self._planned = anyio.Event()
        self._one_at_a_time = anyio.Lock()

    async def plan(self, given: dict[str, Any]) -> None:
        """Making a suite's tasks takes seconds, so it goes on beside the protocol."""

        def load() -> Play:
            from errandbench.interfaces.desktop.self_play import SelfPlay

            return SelfPlay.plan(given, self._folder)

        try:
            self._play = await anyio.to_thread.run_sync(load)
        except BadInput as error:
            complain(f"error: {error}")
            # Nothing has been written, and an orderly exit would wait for the client's next line.
            os._exit(WRONG_USE)
        self.tools |= self._play.tools
        self._planned.set()

    async def listed(self) -> Iterable[Tool]:
        await self._planned.wait()
        return self.tools.values()

    async def call(self, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
        await self._planned.wait()
        async with self._one_at_a_time:
            try:
                if tool.name not in _OWN:
                    return await self._play.call(tool, arguments)
                result: dict[str, Any] = await tool.function(self._play, **vars(tool.parse(arguments)))
            except BadInput as error:
                raise Refusal(Code.CONFLICT, f"errandbench can't go on: {error}") from None
        if self._opens_browser and tool.function is message_user and result["tasks_left"] == 0:
            await self.show_report()
        return result

    async def show_report(self) -> None:
        report = self._folder / "report.html"
        if not report.exists():
            raise MCPError(INVALID_REQUEST, "There is no report yet: no task has been started.")
        browse(report.as_uri())


async def serve_suite(given: dict[str, Any], folder: Path, service: str | None, opens_browser: bool) -> None:
    toolset = SuiteToolset(folder.absolute(), opens_browser)
    offers = [Offer(prompts.PLAY_SUITE)]
    if opens_browser:
        offers.append(Offer(prompts.OPEN_REPORT, toolset.show_report))
    async with anyio.create_task_group() as group:
        group.start_soon(toolset.plan, given)
        await serve_toolset(toolset, service, offers)
