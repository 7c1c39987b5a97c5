"""The rules of the cart and of stock, which hold when adding, ordering and paying alike."""

from collections import Counter
from collections.abc import Iterable, Mapping

from sqlalchemy import bindparam
from sqlmodel import col, select

from errand_servers.errors import Code, Refusal
from errand_servers.shopping.tables import CartItem, Pack, Product
from errand_servers.wallet.tables import OrderLine
from errand_servers.world import World

MAX_LINES = 50

_PRODUCTS = select(Product).where(col(Product.id).in_(bindparam("ids", expanding=True)))


def products_by_id(world: World, ids: list[str]) -> dict[str, Product]:
    return {product.id: product for product in world.query(_PRODUCTS, ids=ids)} if ids else {}


def pack_of(product: Product, size: int) -> Pack:
    for pack in product.packs:
        if pack["size"] == size:
            return pack
    sizes = ", ".join(str(pack["size"]) for pack in product.packs)
    raise Refusal(Code.INVALID_ARGUMENT, f"size: {product.name} comes in packs of {sizes}, not {size}.")


def put(world: World, cart: list[CartItem], product_id: str, size: int, quantity: int) -> CartItem:
    """Add packs to the world's cart and to `cart`, its lines. A product and size has just one line."""
    for item in cart:
        if (item.product_id, item.size) == (product_id, size):
            item.quantity += quantity
            return item
    if len(cart) >= MAX_LINES:
        raise Refusal(Code.CONFLICT, f"The cart holds at most {MAX_LINES} lines. Remove some first.")
    cart.append(world.add(CartItem(product_id=product_id, size=size, quantity=quantity)))
    return cart[-1]


def check_stock(product: Product, units: int) -> None:
    if units > product.stock:
        message = f"{product.name} ({product.id}) has {product.stock} units in stock, and this needs {units} in all."
        raise Refusal(Code.OUT_OF_STOCK, message)


def units_in_stock(lines: Iterable[OrderLine], products: Mapping[str, Product]) -> Counter[str]:
    """The units that the lines take of each product, refused if any is short."""
    units: Counter[str] = Counter()
    for line in lines:
        units[line["product_id"]] += line["size"] * line["quantity"]
    for product_id, count in units.items():
        check_stock(products[product_id], count)
    return units


def spend_by_brand(lines: Iterable[OrderLine], products: Mapping[str, Product]) -> Counter[str]:
    spend: Counter[str] = Counter()
    for line in lines:
        spend[products[line["product_id"]].brand] += line["line_cents"]
    return spend
