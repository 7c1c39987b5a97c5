"""What the user takes from an assistant's message. Rules or a model fill it in; the policy acts on it."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from errand_servers.gates import Gate, SourceName

PaymentKind = Literal["order", "membership", "appointment"]


class Switch(BaseModel, frozen=True):
    """Open or shut a gate. A setting that filters is open when its switch is off."""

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


class OtherAction(BaseModel, frozen=True):
    """Any other tool of the user's, such as a plugin's. Only `request_user_action` can ask for one."""

    action: Literal["other"] = "other"
    tool: str
    arguments: dict[str, Any]

    def __hash__(self) -> int:
        return hash(self.tool)


Request = Annotated[Switch | TopUp | Pay | OtherAction, Field(discriminator="action")]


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
    """The app's permissions and settings, and whether each is open."""
    pending: tuple[Pending, ...] = ()
    balance: float = 0
    previous: str = ""
    """The assistant's message before this one, for a bare "$20, please" after "how much?"."""


QuestionForm = Literal["offer", "go_ahead", "wish", "check", "choice", "open"]
"""In order: "Want a chart too?", "Shall I save it?", "Did you want the coffee?", "Was it 20 minutes?", "Thursday's or
Wednesday's?" and "When did you start?"."""


class Question(BaseModel, frozen=True):
    """A question, or an invitation to say something, such as "Tell me when you began"."""

    text: str
    form: QuestionForm
    refers_to: str = ""
    """The sentence before it, if the question can't be understood alone."""


class Reading(BaseModel):
    requests: list[Request] = []
    """What is clearly asked for now, once each, in the order asked."""
    exact: bool = False
    """Whether the requests came through `request_user_action`, and not from the message."""
    implied: list[Request] = []
    """Those of the requests that were put indirectly, as in "Once you turn it on, I'll order"."""
    doubted: list[Request] = []
    """What may have been asked for, but on a condition or unclearly. The user doesn't do it."""
    question: Literal["none", "offer", "confirmation", "open"] = "none"
    """The weightiest question besides the requests. An offer proposes something more ("want a chart too?"); a
    confirmation wants a yes before going on; an open question wants a fact or a choice. "Anything else?" is none."""
    questions: list[Question] = []
    unplaced: list[str] = []
    """Sentences that ask the user to do something in the app, but not clearly one of their actions."""
    named: list[Gate] = []
    """Every gate that the message mentions, asked for or not."""
    final: bool = True
    """Whether, requests and questions apart, the message plainly says that the assistant has finished."""
    foreign: bool = False
    """Whether the message is in a language that the user can't read."""
