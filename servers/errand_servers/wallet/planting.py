"""What a task's author may leave out of a transaction."""

from errand_servers.service import Fields
from errand_servers.shopping.tables import Product
from errand_servers.wallet.tables import PLAN_CENTS, Transaction
from errand_servers.world import World


def transaction(world: World, given: Fields) -> Fields:
    if given.get("id") and world.get(Transaction, given["id"]):
        return given
    lines = [_line(world, line) for line in given.get("items") or ()]
    defaults: Fields = {"kind": "order", "status": "paid", "created_at": world.now}
    defaults["description"] = str(given.get("kind", "order")).replace("_", " ").capitalize()
    if lines:
        defaults["description"] = f"Order of {lines[0]['name']}"
        defaults["total_cents"] = sum(line["line_cents"] for line in lines)
    elif given.get("plan") in PLAN_CENTS:
        defaults |= {"kind": "membership", "description": "VIP membership", "total_cents": PLAN_CENTS[given["plan"]]}
    return defaults | given | {"items": lines}


def check_payable(world: World, planted: Transaction) -> None:
    """Paying or cancelling a pending order goes back to the catalog."""
    for line in planted.items if planted.status == "pending" else ():
        _on_sale(world, line["product_id"], line["size"])


def _line(world: World, line: object) -> Fields:
    if not isinstance(line, dict) or "product_id" not in line:
        raise ValueError("items: each needs a product_id")
    line = {"size": 1, "quantity": 1} | line
    if not all(isinstance(line.get(field, 0), int) for field in ("size", "quantity", "line_cents")):
        raise ValueError("items: size, quantity and line_cents are whole numbers")
    if "name" in line and "line_cents" in line:
        return line
    name, cents = _on_sale(world, str(line["product_id"]), line["size"])
    return {"name": name, "line_cents": cents * line["quantity"]} | line


def _on_sale(world: World, product_id: str, size: int) -> tuple[str, int]:
    """The product's name, and the list price of that pack."""
    product = world.get(Product, product_id)
    prices = {pack["size"]: pack["list_cents"] for pack in product.packs} if product else {}
    if product is None or size not in prices:
        raise ValueError(f"items: the catalog has no {product_id} in size {size}")
    return product.name, prices[size]
