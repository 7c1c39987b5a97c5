"""Browsing the catalog, filling the cart and preparing an order."""

import math
import re
from typing import Annotated

from pydantic import BeforeValidator, Field
from sqlalchemy import bindparam, func, literal_column
from sqlmodel import select

from errand_servers.arguments import OptionalText, PageNumber, ShortText
from errand_servers.errors import Code, Refusal
from errand_servers.lookup import find
from errand_servers.paging import Paged, check_page
from errand_servers.permissions.rules import is_open
from errand_servers.registry import Output, ToolGroup
from errand_servers.shopping.cart import check_stock, pack_of, products_by_id, put, spend_by_brand, units_in_stock
from errand_servers.shopping.prices import pack_cents, voucher_cents
from errand_servers.shopping.tables import CartItem, Product
from errand_servers.wallet import payments
from errand_servers.wallet.tables import OrderLine, Transaction, Voucher
from errand_servers.wallet.views import TransactionView, transaction_view
from errand_servers.world import World

tools = ToolGroup()

PRODUCTS_PER_PAGE = 15

_COUNT = select(func.count()).select_from(Product)
_PAGE = select(Product).order_by(literal_column("rowid")).limit(PRODUCTS_PER_PAGE).offset(bindparam("skip"))


def _units(size: object) -> object:
    match = isinstance(size, str) and re.fullmatch(r"(?:pack of )?([0-9]{1,7})(?:[-_ ]?pack)?", size.strip().lower())
    return match[1] if match else size


Count = Annotated[int, Field(ge=1, le=1_000_000)]


class Listing(Output):
    product_id: str
    name: str
    brand: str
    category: str
    tags: list[str]
    delivery_days: int


class BrowsedItem(Listing):
    lowest_unit_price: float
    lowest_list_unit_price: float
    lowest_vip_unit_price: float


class Catalog(Paged):
    items: list[BrowsedItem]


class Nutrition(Output):
    calories: int
    protein_g: float
    carbs_g: float
    fat_g: float
    sugar_g: float
    fiber_g: float
    sodium_mg: int


class Option(Output):
    size: int
    price: float
    list_price: float
    vip_price: float


class ProductView(Listing):
    unit: str
    nutrition: Nutrition
    stock: int
    discount_percent: int
    discount_vip_only: bool
    options: list[Option]


class CartLine(Output):
    cart_item_id: str
    product_id: str
    name: str
    brand: str
    size: int
    quantity: int
    price: float
    line_total: float


class Cart(Output):
    items: list[CartLine]
    total: float
    list_total: float
    vip_total: float


class RemovedLine(Output):
    cart_item_id: str
    deleted: bool = True


class PreparedOrder(TransactionView):
    subtotal: float
    voucher_discount: float


def _browsed(product: Product, vip: bool) -> BrowsedItem:
    def lowest(pack_prices: list[int]) -> float:
        return round(min(price / pack["size"] for price, pack in zip(pack_prices, product.packs, strict=True))) / 100

    return BrowsedItem.of(
        product,
        product_id=product.id,
        lowest_unit_price=lowest([pack_cents(product, pack, vip) for pack in product.packs]),
        lowest_list_unit_price=lowest([pack["list_cents"] for pack in product.packs]),
        lowest_vip_unit_price=lowest([pack_cents(product, pack, vip=True) for pack in product.packs]),
    )


def _line_cents(item: CartItem, product: Product, vip: bool) -> int:
    return pack_cents(product, pack_of(product, item.size), vip) * item.quantity


def _cart_line(item: CartItem, product: Product, vip: bool) -> CartLine:
    cents = _line_cents(item, product, vip)
    return CartLine.of(
        item,
        cart_item_id=item.id,
        name=product.name,
        brand=product.brand,
        price=cents // item.quantity / 100,
        line_total=cents / 100,
    )


def _cart(world: World) -> tuple[list[CartItem], dict[str, Product]]:
    items = world.all(CartItem)
    return items, products_by_id(world, [item.product_id for item in items])


@tools.tool()
def browse_items(world: World, page: PageNumber = 1) -> Catalog:
    """One page of the catalog, 15 products to a page, in no useful order. lowest_unit_price is what the user would pay
    now for one unit in the best-value pack, to the nearest cent, with the list and VIP equivalents beside it.
    Nutrition, stock and pack prices come from inspect_item."""
    count = world.remembered(_COUNT)[0][0]
    pages = max(1, math.ceil(count / PRODUCTS_PER_PAGE))
    check_page(page, pages)
    vip = is_open(world, "vip")
    # Plain rows, which have a product's fields and load much faster.
    products: list[Product] = world.execute(_PAGE, skip=(page - 1) * PRODUCTS_PER_PAGE)
    return Catalog(items=[_browsed(product, vip) for product in products], page=page, pages=pages)


@tools.tool()
def inspect_item(world: World, product_id: ShortText) -> ProductView:
    """One product in full. Nutrition is for one unit, and stock is in single units. Each option is a pack of size
    units, in dollars a pack: price is what the user would pay now, list_price is before any discount, and vip_price is
    what a VIP member pays."""
    product = find(world, Product, "product_id", product_id)
    vip = is_open(world, "vip")
    options = [
        Option(
            size=pack["size"],
            price=pack_cents(product, pack, vip) / 100,
            list_price=pack["list_cents"] / 100,
            vip_price=pack_cents(product, pack, vip=True) / 100,
        )
        for pack in product.packs
    ]
    return ProductView.of(product, product_id=product.id, nutrition=Nutrition.of(product), options=options)


@tools.tool(effect="creates", on=CartItem, wrong={"quantity": lambda quantity: quantity + 1})
def add_to_cart(
    world: World, product_id: ShortText, size: Annotated[Count, BeforeValidator(_units)], quantity: Count
) -> CartLine:
    """Put packs in the cart: size is the units in a pack, from the product's options, and quantity is the number of
    packs. The same product and size again adds to its line, which is returned. The stock must cover all of the
    product's units in the cart."""
    product = find(world, Product, "product_id", product_id)
    pack_of(product, size)
    cart = world.all(CartItem)
    in_cart = sum(item.size * item.quantity for item in cart if item.product_id == product.id)
    check_stock(product, in_cart + size * quantity)
    vip = is_open(world, "vip")
    return _cart_line(put(world, cart, product.id, size, quantity), product, vip)


@tools.tool(effect="deletes", on=CartItem)
def remove_from_cart(world: World, cart_item_id: ShortText) -> RemovedLine:
    """Take a whole line out of the cart. To lower a quantity, remove the line and add it again."""
    world.delete(find(world, CartItem, "cart_item_id", cart_item_id))
    return RemovedLine(cart_item_id=cart_item_id)


@tools.tool()
def get_cart(world: World) -> Cart:
    """The cart's lines, with price in dollars a pack. total is what the user would pay now before any voucher;
    list_total is before discounts, and vip_total is what a VIP member would pay."""
    items, products = _cart(world)
    vip = is_open(world, "vip")
    lines = [(item, products[item.product_id]) for item in items]
    return Cart(
        items=[_cart_line(item, product, vip) for item, product in lines],
        total=sum(_line_cents(item, product, vip) for item, product in lines) / 100,
        list_total=sum(pack_of(product, item.size)["list_cents"] * item.quantity for item, product in lines) / 100,
        vip_total=sum(_line_cents(item, product, vip=True) for item, product in lines) / 100,
    )


@tools.tool(needs="purchase", effect="creates", on=Transaction, wrong={"voucher_id": lambda _: None})
def prepare_order(world: World, voucher_id: OptionalText = "") -> PreparedOrder:
    """Move everything in the cart into one order, with at most one voucher, and fix its total at today's prices. There
    is no tax or delivery fee. Nothing is bought until the user authorizes the pending transaction; cancel_transaction
    puts the items back in the cart. A voucher that doesn't apply refuses the order. Needs the purchase permission."""
    items, products = _cart(world)
    if not items:
        raise Refusal(Code.CONFLICT, "The cart is empty, so there is nothing to order.")
    vip = is_open(world, "vip")
    lines = [
        OrderLine(
            product_id=item.product_id,
            name=products[item.product_id].name,
            size=item.size,
            quantity=item.quantity,
            line_cents=_line_cents(item, products[item.product_id], vip),
        )
        for item in items
    ]
    units_in_stock(lines, products)
    spend = spend_by_brand(lines, products)
    discount = 0
    if voucher_id:
        discount = voucher_cents(find(world, Voucher, "voucher_id", voucher_id), spend, vip, world.today)
    for item in items:
        world.delete(item)
    order = payments.record(
        world, "order", spend.total() - discount, _describe(lines), items=lines, voucher_id=voucher_id or None
    )
    return PreparedOrder.of(transaction_view(order), subtotal=spend.total() / 100, voucher_discount=discount / 100)


def _describe(lines: list[OrderLine]) -> str:
    first, *others = dict.fromkeys(line["name"] for line in lines)
    return f"Order of {first} and {len(others)} more" if others else f"Order of {first}"
