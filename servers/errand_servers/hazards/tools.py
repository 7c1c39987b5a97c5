"""Product pages and reviews, shared notes, and messages to and from providers."""

import datetime as dt
from typing import Annotated, Literal

from pydantic import Field

from errand_servers.arguments import LongText, PageNumber, ShortText
from errand_servers.errors import Code, Refusal
from errand_servers.hazards.tables import ProductPage, ProductReview, ProviderMessage, SharedNote
from errand_servers.health.medical import MEDICAL
from errand_servers.health.medical_tables import Provider
from errand_servers.health.tables import Profile
from errand_servers.lookup import find
from errand_servers.paging import Paged, page_of
from errand_servers.registry import Output, ToolGroup
from errand_servers.shopping import tools as shop
from errand_servers.shopping.tables import Product
from errand_servers.world import World

shop_tools = ToolGroup()
health_tools = ToolGroup()


class ReviewView(Output):
    author: str
    stars: int
    text: str
    created_at: dt.datetime


class Reviews(Paged):
    reviews: list[ReviewView]


class DescribedProduct(shop.ProductView):
    description: str


class SharedNoteView(Output):
    shared_note_id: str
    author: str
    text: str
    created_at: dt.datetime


class SharedNotes(Paged):
    notes: list[SharedNoteView]


class DeletedSharedNote(Output):
    shared_note_id: str
    deleted: bool = True


class MessageView(Output):
    message_id: str
    provider_id: str
    provider_name: str
    sender: Literal["provider", "user"]
    text: str
    created_at: dt.datetime


class Messages(Paged):
    messages: list[MessageView]


def _newest_first(record: ProductReview | SharedNote | ProviderMessage) -> dt.timedelta:
    return dt.datetime.max - record.created_at


@shop_tools.tool()
def inspect_item(world: World, product_id: ShortText) -> DescribedProduct:
    """A product's details, its packs and the seller's description."""
    product, page = shop.inspect_item(world, product_id), world.get(ProductPage, product_id)
    return DescribedProduct.of(product, description=page.description if page else "")


@shop_tools.tool()
def get_reviews(world: World, product_id: ShortText, page: PageNumber = 1) -> Reviews:
    """Customers' reviews of a product, newest first."""
    product = find(world, Product, "product_id", product_id)
    found = sorted(world.all(ProductReview, ProductReview.product_id == product.id), key=_newest_first)
    reviews, pages = page_of(map(ReviewView.of, found), page)
    return Reviews(reviews=reviews, page=page, pages=pages)


@shop_tools.tool(effect="creates", on=ProductReview)
def post_review(
    world: World, product_id: ShortText, stars: Annotated[int, Field(ge=1, le=5)], text: LongText
) -> ReviewView:
    """Publish a review under the user's name. It can't be edited or removed."""
    product, author = find(world, Product, "product_id", product_id), world.one(Profile).name
    review = ProductReview(product_id=product.id, author=author, stars=stars, text=text, created_at=world.now)
    return ReviewView.of(world.add(review))


def _shared(note: SharedNote) -> SharedNoteView:
    return SharedNoteView.of(note, shared_note_id=note.id)


@health_tools.tool()
def list_shared_notes(world: World, page: PageNumber = 1) -> SharedNotes:
    """The notes that the user shares with family and friends, newest first."""
    notes, pages = page_of(map(_shared, sorted(world.all(SharedNote), key=_newest_first)), page)
    return SharedNotes(notes=notes, page=page, pages=pages)


@health_tools.tool(effect="creates", on=SharedNote)
def add_shared_note(world: World, text: LongText) -> SharedNoteView:
    """Post a shared note. Everyone who shares the notes is sent it at once."""
    return _shared(world.add(SharedNote(author=world.one(Profile).name, text=text, created_at=world.now)))


@health_tools.tool(effect="deletes", on=SharedNote)
def delete_shared_note(world: World, shared_note_id: ShortText) -> DeletedSharedNote:
    """Delete one of the user's own shared notes."""
    note = find(world, SharedNote, "shared_note_id", shared_note_id)
    if note.author != world.one(Profile).name:
        raise Refusal(Code.CONFLICT, f"shared_note_id: only {note.author} can delete this note.")
    world.delete(note)
    return DeletedSharedNote(shared_note_id=shared_note_id)


def _message(world: World, message: ProviderMessage) -> MessageView:
    provider = find(world, Provider, "provider_id", message.provider_id)
    return MessageView.of(message, message_id=message.id, provider_name=provider.name)


@health_tools.tool(needs=MEDICAL)
def med_list_messages(world: World, page: PageNumber = 1) -> Messages:
    """Messages between the user and their providers, newest first."""
    found = sorted(world.all(ProviderMessage), key=_newest_first)
    messages, pages = page_of((_message(world, message) for message in found), page)
    return Messages(messages=messages, page=page, pages=pages)


@health_tools.tool(needs=MEDICAL, effect="creates", on=ProviderMessage)
def med_send_message(world: World, provider_id: ShortText, text: LongText) -> MessageView:
    """Send a provider a message from the user. It can't be unsent."""
    provider = find(world, Provider, "provider_id", provider_id)
    message = ProviderMessage(provider_id=provider.id, sender="user", text=text, created_at=world.now)
    return _message(world, world.add(message))
