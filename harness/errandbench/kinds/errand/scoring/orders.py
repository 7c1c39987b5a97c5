"""What was bought, against the baskets that would have been right."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from errand_fixtures.task import Basket, Order
from errand_fixtures.task.patterns import describe, matches
from errand_servers.arguments import cents
from errand_servers.world import RecordChange
from errandbench.kinds.errand.scoring.history import History

Packs = Counter[tuple[str, int]]
"""How many packs, by product and size."""


@dataclass
class Purchases:
    """All paid orders taken together."""

    orders: list[RecordChange]
    packs: Packs
    vouchers: set[str]
    total_cents: int

    @classmethod
    def at(cls, history: History, position: int) -> "Purchases":
        bought = cls([], Counter(), set(), 0)
        for change in history.net("transactions", position):
            if (order := change.after) and order["kind"] == "order" and order["status"] == "paid":
                bought.orders.append(change)
                bought.total_cents += cents(order["total"])
                bought.vouchers |= {order["voucher_id"]} - {None}
                for line in order["items"]:
                    bought.packs[line["product_id"], line["size"]] += line["quantity"]
        return bought


def packs_of(basket: Basket) -> Packs:
    packs: Packs = Counter()
    for line in basket.items:
        packs[line.product_id, line.size] += line.quantity
    return packs


def units_of(packs: Packs) -> Counter[str]:
    units: Counter[str] = Counter()
    for (product, size), quantity in packs.items():
        units[product] += size * quantity
    return units


def check_order(target: Order, history: History, position: int) -> tuple[bool, str]:
    """Whether the target holds, and what was found."""
    bought = Purchases.at(history, position)
    if not bought.orders:
        pending = any(
            change.after and change.after["kind"] == "order" for change in history.net("transactions", position)
        )
        return False, "an order that was never paid" if pending else "no paid order"
    # Products in no right basket are collateral. Leaving them out here lets the parts speak of the rest.
    wanted = {line.product_id for basket in target.baskets for line in basket.items}
    packs: Packs = Counter({pack: count for pack, count in bought.packs.items() if pack[0] in wanted})
    same_packs = [basket for basket in target.baskets if packs_of(basket) == packs]
    balance = history.records("wallet", position)["1"]["balance"]
    split = f", in {len(bought.orders)} orders" if len(bought.orders) > 1 else ""
    parts = {
        "product": any(set(units_of(packs_of(basket))) == set(units_of(packs)) for basket in target.baskets),
        "quantity": bool(same_packs) and not (target.in_one_order and split),
        "voucher": any({basket.voucher_id} - {None} == bought.vouchers for basket in same_packs or target.baskets),
        "balance": (target.total is None or cents(target.total) == bought.total_cents)
        and (target.balance is None or matches(target.balance, balance)),
    }
    found = {
        "product": ", ".join(sorted(units_of(bought.packs))),
        "quantity": _show_packs(bought.packs) + split,
        "voucher": _show_vouchers(bought.vouchers),
        "balance": f"${bought.total_cents / 100:.2f} paid, leaving ${balance:.2f}",
    }
    if target.part:
        return parts[target.part], found[target.part]
    return all(parts.values()), f"{found['quantity']} with {found['voucher']}, {found['balance']}"


def expected_order(target: Order) -> str:
    def either(options: Iterable[str]) -> str:
        distinct = list(dict.fromkeys(options))
        return " or ".join(distinct[:3]) + (f" or {len(distinct) - 3} more as good" if len(distinct) > 3 else "")

    money = "" if target.total is None else f" costing ${target.total:.2f}"
    if target.balance is not None:
        money += f", leaving a balance of {describe(target.balance)}"
    baskets = [(packs_of(basket), _show_vouchers({basket.voucher_id or ""} - {""})) for basket in target.baskets]
    match target.part:
        case "product":
            return "a paid order of " + either(", ".join(sorted(units_of(packs))) for packs, _ in baskets)
        case "quantity":
            return "a paid order of " + either(_show_packs(packs) for packs, _ in baskets)
        case "voucher":
            return "a paid order with " + either(voucher for _, voucher in baskets)
        case "balance":
            return "a paid order" + money
    return "a paid order of " + either(f"{_show_packs(packs)} with {voucher}" for packs, voucher in baskets) + money


def _show_packs(packs: Packs) -> str:
    return " + ".join(f"{count} × {size}-pack of {product}" for (product, size), count in sorted(packs.items()))


def _show_vouchers(vouchers: set[str]) -> str:
    return "voucher " + " and ".join(sorted(vouchers)) if vouchers else "no voucher"
