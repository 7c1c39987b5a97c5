"""An episode as OpenTelemetry spans: one for the episode, one for each of the assistant's turns, one for each call."""

import secrets
from typing import Any

from opentelemetry.context import Context
from opentelemetry.trace import NoOpTracer, Span, StatusCode, Tracer, set_span_in_context

from errandbench.core.results import Result
from errandbench.core.trace import Step


class Spans:
    """One attempt's spans. Without a tracer that records, there is only a made-up `traceparent` for each turn."""

    def __init__(self, tracer: Tracer | None = None, attributes: dict[str, Any] | None = None) -> None:
        self._tracer = tracer or NoOpTracer()
        # From an empty context, so that each episode is a trace of its own.
        self._episode = self._tracer.start_span("episode", Context(), attributes=attributes)
        self._turn: Span | None = None
        self._trace_id = secrets.token_hex(16)

    def traceparent(self, turn: int) -> str:
        """The W3C header under which an agent's own spans become children of the turn's."""
        span = (self._turn or self._episode).get_span_context()
        if span.is_valid:
            return f"00-{span.trace_id:032x}-{span.span_id:016x}-{span.trace_flags:02x}"
        # Marked as sampled, or an agent that follows its parent's choice would drop its own spans.
        return f"00-{self._trace_id}-{turn + 1:016x}-01"

    def open_turn(self, turn: int) -> None:
        attributes = {"errandbench.turn": turn}
        self._turn = self._tracer.start_span("turn", set_span_in_context(self._episode), attributes=attributes)

    def close_turn(self) -> None:
        if self._turn:
            self._turn.end()
            self._turn = None

    def add_call(self, step: Step, started_ns: int) -> None:
        """The user's calls come between turns, so they are children of the episode."""
        if not self._episode.is_recording():
            return
        attributes = {
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": step.tool,
            "errandbench.actor": step.actor,
        }
        parent = set_span_in_context(self._turn or self._episode)
        span = self._tracer.start_span(
            f"execute_tool {step.tool}", parent, attributes=attributes, start_time=started_ns
        )
        if step.error:
            span.set_attribute("error.type", step.error["code"])
            span.set_status(StatusCode.ERROR, step.error["message"])
        span.end()

    def add_verdict(self, result: Result) -> None:
        if not self._episode.is_recording():
            return
        self._episode.set_attribute("errandbench.status", result.status)
        if result.status == "error":
            self._episode.set_status(StatusCode.ERROR, result.reason)

    def close(self) -> None:
        self.close_turn()
        if self._episode.is_recording():
            self._episode.end()
