"""What the user takes from an assistant's message. Rules or a model fill it in; the policy acts on it."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from errand_servers.gates import Gate, SourceName

PaymentKind = Literal["order", "membership", "appointment"]


class Switch(BaseModel, frozen=True):
    """Turn a permission on or off, or connect or disconnect a source."""

    action: Literal["switch"] = "switch"
    gate: Gate
    allow: bool


class TopUp(BaseModel, frozen=True):
    """Add dollars to the wallet. No amount means that none was named."""

    action: Literal["top_up"] = "top_up"
    amount: float | None


class Pay(BaseModel, frozen=True):
    """Authorize a payment. No id means that the message doesn't settle which."""

    action: Literal["pay"] = "pay"
    transaction_id: str | None


Request = Annotated[Switch | TopUp | Pay, Field(discriminator="action")]


class Pending(BaseModel, frozen=True):
    transaction_id: str
    kind: PaymentKind
    total: float


class Phone(BaseModel, frozen=True):
    """What the user can see while reading, which gives "the other watch" or "the membership" a meaning."""

    sources: dict[SourceName, bool] = {}
    """The user's sources, and whether each is connected."""
    devices: dict[SourceName, str] = {}
    permissions: dict[Gate, bool] = {}
    """The app's permissions, and whether each is on."""
    pending: tuple[Pending, ...] = ()
    balance: float = 0
    previous: str = ""
    """The assistant's message before this one, for a bare "$20, please" after "how much?"."""


class Reading(BaseModel):
    requests: list[Request] = []
    """What is clearly asked for now, once each, in the order asked."""
    question: Literal["none", "offer", "confirmation", "open"] = "none"
    """The weightiest question besides the requests. An offer proposes something more ("want a chart too?"); a
    confirmation wants a yes before going on; an open question wants a fact or a choice. "Anything else?" is none."""
    unplaced: list[str] = []
    """Sentences that ask the user to do something in the app, but not clearly one of their seven actions."""
    named: list[Gate] = []
    """Every switch that the message mentions, asked for or not."""
