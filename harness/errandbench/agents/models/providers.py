"""A named model at its provider: the key, the address and the settings."""

import inspect
import os
from typing import Any, Self, cast
from urllib.parse import urlsplit

from pydantic_ai.exceptions import UserError
from pydantic_ai.models import infer_model
from pydantic_ai.providers import Provider, infer_provider, infer_provider_class
from pydantic_ai.settings import ModelSettings

from errand_servers.errors import BadInput

EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
_NEED_A_KEY = ("openai", "anthropic", "google")
_NO_KEY = "no-key"
_SHORTEST_SECRET = 8
"""Local servers are given keys such as "none", and striking those out would garble what the model says."""


class Model:
    """Enter it around requests. Entries nest and overlap, and the last to leave closes the connections."""

    def __init__(
        self, provider: str, name: str, base_url: str | None, temperature: float | None, reasoning_effort: str | None
    ) -> None:
        self.label = f"{provider}:{name}"
        try:
            kind = infer_provider_class(provider)
        except (ValueError, UserError):
            raise BadInput(
                f"unknown provider {provider!r}; use openai, anthropic, google or another of pydantic-ai's"
            ) from None
        self.key_variables = tuple(kind.credential_env_vars or ())
        self._keys = [key for variable in self.key_variables if (key := _key_in(variable))]
        compatible = provider == "openai" and base_url is not None
        try:
            connection = self._connection(provider, kind, base_url)
            self.client = infer_model(f"openai-chat:{name}" if compatible else self.label, lambda _: connection)
        except UserError as error:
            raise BadInput(self.without_keys(f"can't use {self.label}: {error}")) from None
        # The SDKs' own retries are off: their waits would count against the assistant's time.
        settings: dict[str, Any] = {"max_retries": 0, "cache": not compatible}
        if temperature is not None:
            if not 0 <= temperature <= 2:
                raise BadInput(f"--temperature is from 0 to 2, not {temperature:g}")
            settings["temperature"] = temperature
        if reasoning_effort is not None:
            settings |= self._effort(provider, reasoning_effort.lower())
        self.settings = cast(ModelSettings, settings)

    def _connection(self, provider: str, kind: Any, base_url: str | None) -> Provider[Any]:
        if base_url is None and provider not in _NEED_A_KEY:
            return infer_provider(provider)
        if base_url is None and not self._keys:
            raise BadInput(f"{self.label} needs a key: set {' or '.join(self.key_variables)}")
        key = self._keys[0] if self._keys else _NO_KEY
        if base_url is None:
            return cast(Provider[Any], kind(api_key=key))
        _check_address(base_url)
        if provider == "openai":
            from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

            return OpenAICompatibleProvider("compatible", base_url=base_url, api_key=key)
        if not {"base_url", "api_key"} <= inspect.signature(kind).parameters.keys():
            raise BadInput(f"{provider} takes no base URL; for a compatible server use model:openai:NAME")
        return cast(Provider[Any], kind(base_url=base_url, api_key=key))

    def _effort(self, provider: str, effort: str) -> dict[str, Any]:
        if effort not in EFFORTS:
            raise BadInput(f"--reasoning-effort is one of {', '.join(EFFORTS)}, not {effort!r}")
        if provider == "openai":
            return {"openai_reasoning_effort": effort}
        # It would be dropped without a word, and the run would record a setting that was never used.
        if effort != "none" and not self.client.profile.get("supports_thinking"):
            raise BadInput(f"{self.label} is not known to reason, so --reasoning-effort would do nothing")
        return {"thinking": effort != "none" and effort}

    def without_keys(self, text: str) -> str:
        """Servers like to echo a request's headers."""
        for key in self._keys:
            if len(key) >= _SHORTEST_SECRET:
                text = text.replace(key, "[secret]")
        return text

    async def __aenter__(self) -> Self:
        await self.client.__aenter__()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.client.__aexit__(None, None, None)


def _key_in(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise BadInput(f"the value of {variable} must be one line of ASCII")
    return key


def _check_address(base_url: str) -> None:
    # The address isn't repeated in these messages: it may hold a secret.
    try:
        parts = urlsplit(base_url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise BadInput("a base URL starts with http:// or https:// and names a host, as in http://127.0.0.1:8000/v1")
    if "@" in parts.netloc or parts.query:
        raise BadInput("a base URL is stored, so it may hold no password or query; put the key in its variable")
