"""A named model at its provider: the key, the address and the settings."""

import inspect
import os
from typing import Any, Self, cast
from urllib.parse import urlsplit

from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model as Client
from pydantic_ai.models import infer_model
from pydantic_ai.providers import Provider, infer_provider, infer_provider_class
from pydantic_ai.settings import ModelSettings

from errand_servers.errors import BadInput
from errandbench.agents.models.dry_run import EFFORTS, check_sent, request_body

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
        self.key_variables = tuple(_provider_class(provider).credential_env_vars or ())
        self._keys = [key for variable in self.key_variables if (key := _key_in(variable))]
        if base_url is not None:
            _check_address(base_url)
            # Spoken to as any compatible server, it would lose the reasoning that some models need sent back.
            if provider == "openai" and urlsplit(base_url).hostname == "openrouter.ai":
                provider = "openrouter"
        self._provider, self._name, self._base_url = provider, name, base_url
        self.compatible = provider == "openai" and base_url is not None
        self.may_truncate = self.compatible or provider == "ollama"
        """Whether it is on a server that may cut a long prompt short without a word."""
        try:
            self.client = self._client_on(self._connection())
        except UserError as error:
            raise BadInput(self.without_keys(f"can't use {self.label}: {error}")) from None
        settings: dict[str, Any] = {
            # The SDKs' own retries are off: their waits would count against the assistant's time.
            "max_retries": 0,
            "cache": not self.compatible,
            # Or some models would get a notice of pydantic-ai's own before the briefing.
            "framing_announcement": "never",
        }
        if temperature is not None:
            if not 0 <= temperature <= 2:
                raise BadInput(f"--temperature is from 0 to 2, not {temperature:g}")
            settings["temperature"] = temperature
        effort = None if reasoning_effort is None else reasoning_effort.lower()
        if effort is not None:
            settings |= self._effort(provider, effort)
        self.settings = cast(ModelSettings, settings)
        if (temperature is not None or effort) and self._takes("api_key", "http_client"):
            sent = request_body(lambda http: self._client_on(self._connected(http_client=http)), self.settings)
            check_sent(self.label, sent, temperature, effort)

    def _client_on(self, connection: Provider[Any]) -> Client:
        return infer_model(f"{'openai-chat' if self.compatible else self._provider}:{self._name}", lambda _: connection)

    def _takes(self, *parameters: str) -> bool:
        return set(parameters) <= inspect.signature(_provider_class(self._provider)).parameters.keys()

    def _connection(self) -> Provider[Any]:
        if self._base_url is None and self._provider not in _NEED_A_KEY:
            return infer_provider(self._provider)
        if self._base_url is None and not self._keys:
            raise BadInput(f"{self.label} needs a key: set {' or '.join(self.key_variables)}")
        if self._base_url is not None and not self._takes("base_url", "api_key"):
            raise BadInput(f"{self._provider} takes no base URL; for a compatible server use model:openai:NAME")
        return self._connected()

    def _connected(self, **options: Any) -> Provider[Any]:
        options["api_key"] = self._keys[0] if self._keys else _NO_KEY
        if self._base_url is not None:
            options["base_url"] = self._base_url
        if self.compatible:
            from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

            return OpenAICompatibleProvider("compatible", **options)
        return _provider_class(self._provider)(**options)

    def _effort(self, provider: str, effort: str) -> dict[str, Any]:
        if effort not in EFFORTS:
            raise BadInput(f"--reasoning-effort is one of {', '.join(EFFORTS)}, not {effort!r}")
        if provider == "openai":
            return {"openai_reasoning_effort": effort}
        # It would be dropped without a word, and the run would record a setting that was never used.
        if effort != "none" and not self.client.profile.get("supports_thinking"):
            raise BadInput(f"{self.label} is not known to reason, so --reasoning-effort would do nothing")
        if effort == "none" and self.client.profile.get("thinking_always_enabled"):
            raise BadInput(f"{self.label} always reasons, so --reasoning-effort can't be none")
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


def _provider_class(provider: str) -> type[Provider[Any]]:
    try:
        return infer_provider_class(provider)
    except (ValueError, UserError):
        known = "openai, anthropic, google or another of pydantic-ai's"
        raise BadInput(f"unknown provider {provider!r}; use {known}") from None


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
