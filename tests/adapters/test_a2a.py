"""`a2a:` against the A2A SDK's own server."""

import threading
from contextlib import contextmanager

import pytest
import uvicorn
from starlette.applications import Starlette

import errandbench
from errandbench.runs.hosting.server import Address
from tests.commands import REMINDER
from tests.mocks.product import answer
from tests.several_turns import verdict

pytestmark = pytest.mark.adapters


@contextmanager
def a2a_agent(execute):
    from a2a.server.agent_execution import AgentExecutor
    from a2a.server.request_handlers import DefaultRequestHandler
    from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
    from a2a.server.tasks import InMemoryTaskStore
    from a2a.types import AgentCard, AgentInterface

    class Executor(AgentExecutor):
        async def execute(self, context, event_queue):
            await execute(context, event_queue)

        async def cancel(self, context, event_queue):
            raise NotImplementedError

    address = Address("127.0.0.1", 0)
    with address.listen() as listener:
        interface = AgentInterface(protocol_binding="JSONRPC", protocol_version="1.0", url=f"{address.url}/rpc")
        card = AgentCard(name="assistant", supported_interfaces=[interface])
        handler = DefaultRequestHandler(Executor(), InMemoryTaskStore(), card)
        app = Starlette(routes=[*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/rpc")])
        server = uvicorn.Server(uvicorn.Config(app, ws="none", log_level="error"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"a2a:{address.url}"
        finally:
            server.should_exit = True
            thread.join()


async def send(form, text, context, queue):
    from a2a.helpers import new_task_from_user_message, new_text_message, new_text_part
    from a2a.server.tasks import TaskUpdater

    if form == "message":
        await queue.enqueue_event(new_text_message(text, context_id=context.context_id))
        return
    if context.current_task is None:
        await queue.enqueue_event(new_task_from_user_message(context.message))
    task = TaskUpdater(queue, context.task_id, context.context_id)
    if form in ("complete", "requires_input"):
        await task.add_artifact([new_text_part(text[:5]), new_text_part(text[5:])])
        await getattr(task, form)()
    else:
        await getattr(task, form)(task.new_agent_message([new_text_part(text)]))


@pytest.mark.parametrize("form", ["message", "complete", "requires_input"])
def test_an_agent_that_keeps_the_conversation_gets_the_verdict_of_a_run(form, task, model, expected, tmp_path):
    histories, tasks, said = {}, set(), []

    async def execute(context, queue):
        history = histories.setdefault(context.context_id, [])
        history.append({"role": "user", "content": context.get_user_input()})
        tasks.add(context.task_id)
        said.append(await answer(model, context.message.metadata["mcp_url"], history))
        await send(form, said[-1], context, queue)

    with a2a_agent(execute) as spec:
        run = errandbench.run(tasks=[task], agent=spec, out=tmp_path)
    assert verdict(run.summary["results"][0]) == expected
    assert [turn["assistant"] for turn in run.transcript(task)] == said
    assert len(histories) == 1
    assert len(tasks) == (1 if form == "requires_input" else expected["turns"])
    with errandbench.open_episode(task) as episode:
        assert model.requests[0].said("user")[0].startswith(episode.system)


@pytest.mark.parametrize(("form", "status"), [("reject", "failed"), ("failed", "error"), ("requires_auth", "error")])
def test_only_a_rejection_is_the_assistants_failure(form, status, tmp_path, monkeypatch):
    monkeypatch.setenv("AUTH", "Bearer a-long-secret")

    async def execute(context, queue):
        await send(form, f"No, {context.call_context.state['headers']['authorization']}", context, queue)

    with a2a_agent(execute) as spec:
        run = errandbench.run(tasks=[REMINDER], agent=spec, agent_headers=["Authorization=AUTH"], out=tmp_path)
    (result,) = run.summary["results"]
    assert (result["status"], result["reason"].endswith("No, Bearer [secret]")) == (status, True)


def test_an_address_with_no_card_is_an_error(tmp_path):
    with a2a_agent(None) as spec:
        (result,) = errandbench.run(tasks=[REMINDER], agent=f"{spec}/elsewhere", out=tmp_path).summary["results"]
    assert (result["status"], "card" in result["reason"]) == ("error", True)
