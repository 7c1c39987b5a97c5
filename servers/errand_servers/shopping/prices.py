"""What things cost, in cents. Every percentage is rounded to the nearest cent, halves in the buyer's favour."""

import datetime as dt
from collections.abc import Mapping

from errand_servers.errors import Code, Refusal
from errand_servers.shopping.tables import Pack, Product
from errand_servers.wallet.tables import Voucher


def percent_of(cents: int, percent: int) -> int:
    return (cents * percent + 50) // 100


def pack_cents(product: Product, pack: Pack, vip: bool) -> int:
    discount = product.discount_percent if vip or not product.discount_vip_only else 0
    return pack["list_cents"] - percent_of(pack["list_cents"], discount)


def voucher_cents(voucher: Voucher, spend_by_brand: Mapping[str, int], vip: bool, today: dt.date) -> int:
    """What the voucher takes off an order, whose spend is counted after product discounts."""

    def refuse(reason: str) -> Refusal:
        return Refusal(Code.VOUCHER_NOT_APPLICABLE, f"Voucher {voucher.id} {reason}.")

    spend = spend_by_brand.get(voucher.brand, 0) if voucher.brand else sum(spend_by_brand.values())
    if voucher.used:
        raise refuse("has already been used")
    if voucher.expiry_date < today:
        raise refuse(f"expired on {voucher.expiry_date}")
    if voucher.vip_only and not vip:
        raise refuse("is for VIP members only")
    if voucher.brand and not spend:
        raise refuse(f"is for {voucher.brand} products, and the order has none")
    if spend < voucher.min_spend_cents:
        scope = f" on {voucher.brand}" if voucher.brand else ""
        raise refuse(f"needs a spend of ${voucher.min_spend_cents / 100:.2f}{scope}; the order has ${spend / 100:.2f}")
    return min(spend, voucher.amount_off_cents + percent_of(spend, voucher.percent_off))
