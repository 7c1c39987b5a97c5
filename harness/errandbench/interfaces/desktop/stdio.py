"""The stdio servers. Whatever isn't needed for the first reply is imported after it."""

import sys
import threading
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anyio
import mcp_types as types
from anyio.abc import TaskGroup, TaskStatus
from mcp.shared.exceptions import MCPError

from errand_servers.adapter import Context, Toolset, WorldToolset, mcp_server, serve_stdio
from errand_servers.errors import BadInput, Code, Refusal
from errand_servers.registry import Tool
from errandbench.interfaces.desktop import prompts
from errandbench.interfaces.world_files import open_world


@dataclass
class Offer:
    """A prompt, and what happens when the person picks it. The assistant can't pick one."""

    prompt: dict[str, str]
    on_pick: Callable[[], Awaitable[None]] | None = None


async def serve_toolset(toolset: Toolset, service: str | None, offers: list[Offer]) -> None:
    async def list_prompts(_: Context, __: types.PaginatedRequestParams | None) -> types.ListPromptsResult:
        listed = [types.Prompt(name=one.prompt["name"], description=one.prompt["description"]) for one in offers]
        return types.ListPromptsResult(prompts=listed)

    async def get_prompt(_: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        offer = next((offer for offer in offers if offer.prompt["name"] == params.name), None)
        if offer is None:
            raise MCPError(types.INVALID_PARAMS, f"Unknown prompt: {params.name[:80]!a}")
        if offer.on_pick:
            await offer.on_pick()
        content = types.TextContent(text=offer.prompt["text"])
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])

    # Of five servers side by side, one offering the prompts is enough.
    handlers = {"on_list_prompts": list_prompts, "on_get_prompt": get_prompt} if service in (None, "chat") else {}
    await serve_stdio(mcp_server(lambda _: toolset, service, **handlers))


def browse(url: str) -> None:
    import webbrowser

    # Some browsers return only when they are closed.
    threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


async def serve_world(path: Path | None, service: str | None, opens_browser: bool) -> None:
    with open_world(path) as world:
        toolset = _FileToolset(world)
        if not opens_browser or service not in (None, "chat"):
            await serve_toolset(toolset, service, [Offer(prompts.BE_MY_ASSISTANT)])
            return
        async with anyio.create_task_group() as group:
            attended = _Attended(toolset, path, group)
            offers = [Offer(prompts.BE_MY_ASSISTANT, attended.show_once), Offer(prompts.OPEN_CONSOLE, attended.show)]
            await serve_toolset(attended, service, offers)
            group.cancel_scope.cancel()


class _FileToolset(WorldToolset):
    async def call(self, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
        try:
            return await super().call(tool, arguments)
        except BadInput as error:
            # Such as a full disk. As a refusal, the cause reaches the person through their assistant.
            raise Refusal(Code.CONFLICT, f"errandbench can't go on: {error}") from None


class _Attended:
    """A toolset that brings up the console when it is first used: clients start their servers long before that.

    The console's link holds its token, so it goes to the browser alone, and into no result or log.
    """

    def __init__(self, toolset: Toolset, path: Path | None, group: TaskGroup) -> None:
        self._toolset, self._path, self._group = toolset, path, group
        self._link = ""
        self._shown = False
        self._starting = anyio.Lock()

    @property
    def tools(self) -> Mapping[str, Tool]:
        return self._toolset.tools

    async def listed(self) -> Iterable[Tool]:
        return await self._toolset.listed()

    async def call(self, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
        await self.show_once()
        return await self._toolset.call(tool, arguments)

    async def show_once(self) -> None:
        if not self._shown:
            await self.show()

    async def show(self) -> None:
        self._shown = True
        async with self._starting:
            self._link = self._link or await self._group.start(self._serve_console)
        browse(self._link)

    async def _serve_console(self, task_status: TaskStatus[str]) -> None:
        from errandbench.interfaces.console import Console, console_alone

        async with console_alone(Console.of_world(self._path)) as link:
            print("errandbench: opening the console in the browser", file=sys.stderr)
            task_status.started(link)
            await anyio.sleep_forever()
