"""`--prices FILE`: a team's own prices, in dollars for a million tokens."""

import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from errand_fixtures.task.files import read_data
from errand_servers.errors import BadInput
from errandbench.core.trace import Usage

_Dollars = Annotated[float, Field(ge=0, le=10**6)]


class Price(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """The fields are named as in genai-prices. Cached tokens with no price of their own cost as much as other input."""

    input_mtok: _Dollars
    output_mtok: _Dollars
    cache_read_mtok: _Dollars | None = None
    cache_write_mtok: _Dollars | None = None

    def of(self, usage: Usage) -> float:
        read, write = (self.input_mtok if own is None else own for own in (self.cache_read_mtok, self.cache_write_mtok))
        fresh = usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens
        cached = usage.cached_tokens * read + usage.cache_write_tokens * write
        return (fresh * self.input_mtok + cached + usage.output_tokens * self.output_mtok) / 10**6


def read_prices(given: Any) -> dict[str, Price]:
    """By model, from a file or as a run stored them."""
    from_file = isinstance(given, str | os.PathLike)
    try:
        data = read_data(Path(given), "price list") if from_file else given
        return {
            name.strip().lower(): price for name, price in TypeAdapter(dict[str, Price]).validate_python(data).items()
        }
    except BadInput as error:
        cause = str(error)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ": ".join([*map(str, fault["loc"]), fault["msg"]])
        cause = f"{place}. Write each model as NAME: {{input_mtok: 3, output_mtok: 15}}"
    raise ValueError(f"{given}: {cause}" if from_file else cause)
