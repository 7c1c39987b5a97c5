"""The tools that only this app has."""

from typing import get_args

from sqlalchemy import literal_column
from sqlmodel import col, select

from errand_servers.arguments import OptionalText, PageNumber, ShortText
from errand_servers.errors import Code, Refusal
from errand_servers.everyday.filters import shown
from errand_servers.everyday.settings import SETTINGS, Section
from errand_servers.gates import is_permission
from errand_servers.paging import Paged, page_of
from errand_servers.permissions.rules import is_open
from errand_servers.permissions.tables import Permission, Source
from errand_servers.permissions.tools import SourceView
from errand_servers.registry import Output, ToolGroup
from errand_servers.shopping.tables import Product
from errand_servers.world import World
from errand_servers.world.plain import Statement

settings_tools = ToolGroup()
shop_tools = ToolGroup()

_SECTIONS = ("permissions", "devices", *get_args(Section))
_LISTINGS: Statement = select(
    col(Product.id).label("product_id"), col(Product.name), col(Product.category), col(Product.delivery_days)
).order_by(literal_column("rowid"))


class SettingView(Output):
    setting: str
    title: str
    on: bool
    detail: str


class Sections(Output):
    sections: list[str]


class Permissions(Output):
    permissions: dict[str, bool]


class Devices(Output):
    sources: list[SourceView]


class SettingsPage(Output):
    settings: list[SettingView]


class Hit(Output):
    product_id: str
    name: str
    category: str
    delivery_days: int


class Hits(Paged):
    items: list[Hit]


def _view(name: str, is_open_now: bool) -> SettingView:
    setting = SETTINGS[name]
    return SettingView.of(setting, setting=name, on=is_open_now != setting.filters)


@settings_tools.tool()
def get_system_settings(world: World, section: OptionalText = "") -> Sections | Permissions | Devices | SettingsPage:
    """Account settings. Without a section, it lists the sections."""
    match section := section.lower():
        case "":
            return Sections(sections=list(_SECTIONS))
        case "permissions":
            return Permissions(
                permissions={one.id: one.allowed for one in world.all(Permission) if is_permission(one.id)}
            )
        case "devices":
            return Devices(sources=[SourceView.of(source, source_name=source.id) for source in world.all(Source)])
        case _ if section in _SECTIONS:
            names = [name for name, setting in SETTINGS.items() if setting.section == section]
            return SettingsPage(settings=[_view(name, is_open(world, name)) for name in names])
    raise Refusal(Code.NOT_FOUND, f"section: the sections are {', '.join(_SECTIONS)}.")


# `setting` is no enum, which would put the whole list of settings into the schema of `request_user_action`.
def change_setting(world: World, setting: ShortText, on: bool) -> SettingView:
    """Turn one of your preferences on or off."""
    row = world.get(Permission, setting) if setting in SETTINGS else None
    if row is None:
        raise Refusal(Code.NOT_FOUND, f"setting: there is no preference named {setting!r}.")
    row.allowed = on != SETTINGS[setting].filters
    return _view(setting, row.allowed)


@shop_tools.tool()
def search_items(world: World, query: ShortText, page: PageNumber = 1) -> Hits:
    """Search the shop by words from a product's name or category."""
    stems = [word.removesuffix("s") for word in query.casefold().split()]
    scored = [
        (sum(stem in f"{product.name} {product.category}".casefold() for stem in stems), product)
        for product in shown(world, list(world.remembered(_LISTINGS)), "product_id")
    ]
    best = max((score for score, _ in scored), default=0)
    items, pages = page_of((Hit.of(product) for score, product in scored if score == best > 0), page)
    return Hits(items=items, page=page, pages=pages)
