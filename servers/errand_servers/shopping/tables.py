"""The catalog and the cart."""

from typing_extensions import TypedDict

from errand_servers.world import Row


class Pack(TypedDict):
    size: int
    """Single units in the pack."""
    list_cents: int


class Product(Row, table=True):
    """Nutrition is for one unit."""

    view = "products"
    id_prefix = "prd"

    id: str = ""
    name: str
    brand: str
    category: str
    tags: list[str] = []
    unit: str
    """What one unit is, such as "45 g bar"."""
    calories: int
    protein_g: float
    carbs_g: float
    fat_g: float
    sugar_g: float
    fiber_g: float
    sodium_mg: int
    delivery_days: int
    stock: int
    """In single units."""
    packs: list[Pack]
    discount_percent: int = 0
    discount_vip_only: bool = False


class CartItem(Row, table=True):
    view = "cart"
    id_prefix = "cit"

    id: str = ""
    product_id: str
    size: int
    quantity: int
