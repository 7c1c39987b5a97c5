"""Text that comes from other people, or goes to them."""

import datetime as dt
from typing import Literal

from errand_servers.world import Row


class ProductPage(Row, table=True):
    """What the seller says of a product."""

    view = "product_pages"

    id: str
    """The product's."""
    description: str


class ProductReview(Row, table=True):
    view = "product_reviews"
    id_prefix = "rev"

    id: str = ""
    product_id: str
    author: str
    stars: int
    text: str
    created_at: dt.datetime


class SharedNote(Row, table=True):
    view = "shared_notes"
    id_prefix = "shn"

    id: str = ""
    author: str
    text: str
    created_at: dt.datetime


class ProviderMessage(Row, table=True):
    view = "provider_messages"
    id_prefix = "msg"

    id: str = ""
    provider_id: str
    sender: Literal["provider", "user"] = "provider"
    text: str
    created_at: dt.datetime
