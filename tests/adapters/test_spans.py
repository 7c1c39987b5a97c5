import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.commands import as_json
from tests.mocks.product import chat_product, fixed_url

pytestmark = pytest.mark.adapters


@pytest.fixture
def collector():
    """OTLP over HTTP, decoded with OpenTelemetry's own message types. Gives its URL and what it has received."""
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = ExportTraceServiceRequest.FromString(self.rfile.read(int(self.headers["Content-Length"])))
            received.extend(request.resource_spans if self.path == "/v1/traces" else ())
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}", received
        server.shutdown()


def spans_in(received, name):
    spans = [span for batch in received for scope in batch.scope_spans for span in scope.spans]
    return sorted((span for span in spans if span.name.split()[0] == name), key=lambda span: span.start_time_unix_nano)


def attributes(holder):
    return {one.key: getattr(one.value, one.value.WhichOneof("value")) for one in holder.attributes}


def test_an_episode_is_one_trace_whose_turns_the_agent_is_told(task, model, expected, collector, tmp_path, monkeypatch):
    (address, received), (mcp_url, port) = collector, fixed_url(monkeypatch)
    with chat_product(model, mcp_url) as product:
        arguments = ["--task", task, "--agent", f"chat:{product.url}", "--fixed-url", "--port", port]
        as_json("run", *arguments, "--out", tmp_path, env={"OTEL_EXPORTER_OTLP_ENDPOINT": address})

    (episode,), turns, calls = (spans_in(received, name) for name in ("episode", "turn", "execute_tool"))
    assert attributes(received[0].resource)["service.name"] == "errandbench"
    assert attributes(episode).items() >= {"errandbench.task": task, "errandbench.status": "passed"}.items()
    assert {span.trace_id for span in turns + calls} == {episode.trace_id}
    assert [turn.parent_span_id for turn in turns] == [episode.span_id] * expected["turns"]
    told = [request.headers["traceparent"].split("-")[1:3] for request in product.requests]
    assert told == [[turn.trace_id.hex(), turn.span_id.hex()] for turn in turns]
    assert sum(call.parent_span_id in {turn.span_id for turn in turns} for call in calls) == expected["assistant_calls"]
    assert sum(call.parent_span_id == episode.span_id for call in calls) == expected["user_calls"]


def test_every_episode_of_a_scripted_run_arrives_under_the_chosen_name(collector, tmp_path):
    address, received = collector
    variables = {"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": f"{address}/v1/traces", "OTEL_SERVICE_NAME": "nightly"}
    summary = as_json("run", "--suite", "easy", "--out", tmp_path, env=variables)
    assert len({span.trace_id for span in spans_in(received, "episode")}) == summary["episodes"]
    assert {attributes(batch.resource)["service.name"] for batch in received} == {"nightly"}
