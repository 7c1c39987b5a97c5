"""Where spans go: to the collector that the standard OTEL_* variables name, or else to the process's own provider."""

import os
import sys
from functools import cache
from importlib.metadata import entry_points

from opentelemetry.trace import ProxyTracerProvider, Tracer, get_tracer, get_tracer_provider

_NAME = "errandbench"
_INSTALL = {
    "otlp_proto_grpc": "pip install '.[otel]' opentelemetry-exporter-otlp-proto-grpc",
    "otlp_proto_http": "pip install '.[otel]'",
}


@cache
def tracer() -> Tracer:
    exporters = _exporters()
    if not exporters:
        return get_tracer(_NAME)
    installed = entry_points(group="opentelemetry_traces_exporter")
    if missing := next((name for name in exporters if name not in installed.names), None):
        # No error, because the variables may be meant for the agent alone.
        command = _INSTALL.get(missing, f"pip install '.[otel]' and the package of the exporter {missing!r}")
        print(f"OTEL_* variables are set, but no spans are exported. In a clone: {command}", file=sys.stderr)
        return get_tracer(_NAME)

    from opentelemetry.sdk.resources import OTELResourceDetector, Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    # Not made the global provider: that can be set only once, and a `python:` agent may want it.
    provider = TracerProvider(resource=Resource.create({"service.name": _NAME}).merge(OTELResourceDetector().detect()))
    for name in exporters:
        provider.add_span_processor(BatchSpanProcessor(installed[name].load()()))
    made: Tracer = provider.get_tracer(_NAME)
    return made


def records_spans() -> bool:
    return bool(_exporters()) or not isinstance(get_tracer_provider(), ProxyTracerProvider)


def _exporters() -> list[str]:
    """The names of their entry points."""
    chosen = _variable("OTEL_TRACES_EXPORTER") or ("otlp" if _otlp("ENDPOINT") else "none")
    if _variable("OTEL_SDK_DISABLED") == "true":
        return []
    otlp = "otlp_proto_grpc" if _otlp("PROTOCOL") == "grpc" else "otlp_proto_http"
    names = (name.strip() for name in chosen.split(","))
    return [otlp if name == "otlp" else name for name in names if name not in ("none", "")]


def _otlp(setting: str) -> str:
    return _variable(f"OTEL_EXPORTER_OTLP_TRACES_{setting}") or _variable(f"OTEL_EXPORTER_OTLP_{setting}")


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip().lower()
