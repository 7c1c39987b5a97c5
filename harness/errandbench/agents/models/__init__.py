"""Everything that talks to a model provider. It needs the `models` extra, so it is imported only once one is named."""

from typing import TYPE_CHECKING

from errand_servers.errors import BadInput
from errandbench.agents.proxies import exempt_loopback

if TYPE_CHECKING:
    from errandbench.agents.models.providers import Model


class ModelFailed(Exception):
    """The model's own doing: a refusal or an overflowed context. Asking again would not help."""


class Overflow(ModelFailed):
    """The conversation no longer fits the model's context."""


class ModelError(Exception):
    """The provider's doing, or the set-up's: an outage, a refused key, an unknown model."""


def model_for(
    spec: str, base_url: str | None = None, temperature: float | None = None, reasoning_effort: str | None = None
) -> "Model":
    """From `model:PROVIDER:NAME`, or `PROVIDER:NAME`. It finds what is missing without sending anything."""
    provider, _, name = spec.strip().removeprefix("model:").partition(":")
    if not provider or not name:
        raise BadInput(f"a model is named model:PROVIDER:NAME, not {spec!r}")
    exempt_loopback()
    try:
        from errandbench.agents.models.providers import Model

        return Model(provider.lower(), name, base_url, temperature, reasoning_effort)
    except ImportError as error:
        if provider.lower() in ("openai", "anthropic", "google") or (error.name or "").startswith("pydantic_ai"):
            raise BadInput(f"{spec} needs the models extra: pip install '.[models]' in a clone") from None
        raise BadInput(f"{spec} needs another package: {error}") from None
