"""What an agent's tokens cost: by `--prices`, or else by the data that comes with genai-prices."""

import math
import re
from contextlib import suppress
from decimal import Decimal
from fnmatch import fnmatchcase
from importlib.util import find_spec

from errand_servers.errors import BadInput
from errandbench.agents.specs import PRODUCTS, SCRIPTED
from errandbench.core.trace import Usage
from errandbench.runs.options import RunOptions
from errandbench.runs.prices import Price

_NO_EXTRA = "list prices need the cost extra: pip install '.[cost]' in a clone. Or give your own with --prices"
_SHORT_PROMPT = 30_000
"""Tokens. No provider charges more for a request of this size than for a smaller one."""


class _Unpriced(Exception):
    pass


class Pricing:
    def __init__(self, options: RunOptions) -> None:
        self._options = options
        scheme, _, rest = options.agent.partition(":")
        self._provider, self._model = "", rest if scheme in PRODUCTS else ""
        if scheme == "model":
            self._provider, _, self._model = rest.partition(":")

    def priced(self, usage: Usage) -> Usage:
        """One report of usage, with its cost or the reason why that is unknown."""
        if not usage.tokens or usage.unpriced:
            return usage
        try:
            return usage.model_copy(update={"cost_usd": round(self._cost(usage), 9)})
        except _Unpriced as why:
            return usage.model_copy(update={"unpriced": str(why)})

    def check_budget(self) -> None:
        if self._options.max_cost and not self._options.prices and find_spec("genai_prices") is None:
            raise BadInput(f"--max-cost: {_NO_EXTRA}")

    def silence(self) -> str:
        """Why the agent will report no usage, if that is known before it starts."""
        if self._options.agent in SCRIPTED:
            return "a scripted agent uses no tokens"
        if self._options.agent.startswith("cmd:") and self._options.agent_reply == "text":
            return "a cmd: agent reports its usage only with --agent-reply json"
        return ""

    def _cost(self, usage: Usage) -> float:
        if len(usage.models) > 1:
            prices = {self._own_price(name) for name in usage.models}
            if len(prices) > 1 or None in prices:
                raise _Unpriced(f"the agent counts the tokens of {' and '.join(usage.models)} together")
        # The name that was served comes first: the one that was asked for may be an alias, such as `sonnet`.
        names = [name for name in (*usage.models, self._model) if name]
        if own := self._own_price(*names):
            return own.of(usage)
        if not names:
            raise _Unpriced('the agent names no model; have it name one, or give --prices with an entry "*"')
        if find_spec("genai_prices") is None:
            raise _Unpriced(_NO_EXTRA)
        for name in names:
            if (cost := self._list_price(name, usage)) is not None:
                return cost
        raise _Unpriced(f"no price is known for the model {names[0]}; give it with --prices")

    def _own_price(self, *names: str) -> Price | None:
        """An entry of that very name, or else the first pattern that fits."""
        prices, names = self._options.prices, tuple(name.lower() for name in names) or ("",)
        exact = (prices[name] for name in names if name in prices)
        fitting = (price for pattern, price in prices.items() if any(fnmatchcase(name, pattern) for name in names))
        return next(exact, None) or next(fitting, None)

    def _list_price(self, name: str, usage: Usage) -> float | None:
        import genai_prices

        # Long prompts cost more a token, so a sum over several requests is priced as so many average ones.
        requests = usage.requests or math.ceil(usage.tokens / _SHORT_PROMPT)
        read, written = usage.cached_tokens, usage.cache_write_tokens
        fresh, read_each, written_each, output = (
            round(Decimal(count) / requests, 12)
            for count in (max(usage.input_tokens - read - written, 0), read, written, usage.output_tokens)
        )
        each = genai_prices.Usage(
            input_tokens=fresh + read_each + written_each,
            cache_read_tokens=read_each,
            cache_write_tokens=written_each,
            output_tokens=output,
        )
        if self._options.base_url:
            with suppress(LookupError):
                found = genai_prices.calc_price(each, name, provider_api_url=self._options.base_url)
                return float(found.total_price * requests)
        prefix, *bare = re.split("[:/]", name, maxsplit=1)
        sellers = [(self._provider or None, name), *[(prefix, model) for model in bare if not self._provider]]
        for provider, model in sellers:
            with suppress(LookupError):
                return float(genai_prices.calc_price(each, model, provider_id=provider).total_price * requests)
        return None
