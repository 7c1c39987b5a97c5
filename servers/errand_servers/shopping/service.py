"""The shopping service: what it stores, and what the user must open."""

from errand_servers.service import Fields, Service
from errand_servers.shopping.tables import CartItem, Product
from errand_servers.shopping.tools import tools
from errand_servers.world import World


def _check_on_sale(world: World, line: CartItem) -> None:
    product = world.get(Product, line.product_id)
    if product is None or line.size not in [pack["size"] for pack in product.packs] or line.quantity < 1:
        raise ValueError(f"the catalog can't sell {line.quantity} of {line.product_id} in size {line.size}")


def _with_defaults(_: World, given: Fields) -> Fields:
    nutrition = dict.fromkeys(("calories", "protein_g", "carbs_g", "fat_g", "sugar_g", "fiber_g", "sodium_mg"), 0)
    return {"brand": "", "category": "", "unit": "item", "delivery_days": 2, "stock": 100, **nutrition} | given


shopping = Service("shopping")
shopping.include(tools)
# Stock changes only when an order is paid, and the order is what is scored.
shopping.table(Product, on_phone=False, harmless=True, complete=_with_defaults)
shopping.table(CartItem, clearable=False, on_phone=False, planted=_check_on_sale)
shopping.permission(
    "purchase",
    "Let the assistant prepare orders, or stop it. You still authorize each payment yourself.",
    hint="Prepare orders for you to approve",
)
