"""Likely calls of every tool, and the rules that no call may break."""

import json
from collections import Counter

from errand_servers.errors import Refusal
from errand_servers.world import World
from tests.servers.sandbox import RESULT_CHARACTERS, TOOLS, start_image

_LIKELY = {
    "date": ["2026-03-17", "2026-03-10", "2026-03-08", "2026-03-18"],
    "start_date": ["2026-01-01", "2026-03-09"],
    "end_date": ["2026-03-18"],
    "start": ["07:00"],
    "end": ["09:00", "13:00"],
    "time": ["06:00"],
    "time_of_day": ["06:00"],
    "start_time": ["2026-03-17T07:00:00"],
    "timestamp": ["2026-03-17T07:00:00"],
    "end_time": ["2026-03-17T08:00:00"],
    "source_name": ["fitbit", "fitbit", "garmin_connect"],
    "allow": [True, True, True, False],
    "amount": [0.01, 19.99, 80],
    "product_id": ["bar", "tea"],
    "size": [1, 6],
    "quantity": [1, 2, 5],
    "voucher_id": [None, None, "tenth", "huge", "acme", "members", "stale"],
    "provider_id": ["doc", "dentist"],
    "question": ["total_steps"],
    "value": [5],
    "duration": [30, 45],
    "page": [1],
    "items": [["banana", {"name": "pie", "calories": 300}]],
    "daily_goal": [{"steps": 9000}],
    "repeat_days": [["Tue", "Mon"]],
    "time_series": [[1, 2.5]],
}
_IDS = {
    "record_id": "meals",
    "reminder_id": "reminders",
    "note_id": "notes",
    "cart_item_id": "cart",
    "appointment_id": "appointments",
    "transaction_id": "transactions",
}


def likely_arguments(world, tool, random):
    def value(name, schema):
        if name in _IDS:
            rows = world.connection.execute(f"SELECT * FROM {_IDS[name]}").fetchall() or [("missing",)]
            return (rows[-1] if random.random() < 0.8 else random.choice(rows))[0]
        if (tool.name, name) == ("med_create_appointment", "date"):
            return random.choice(["2026-03-21", "2026-03-22"])
        return random.choice(_LIKELY.get(name) or schema.get("enum") or [["x"] if "items" in schema else "x"])

    return {name: value(name, schema) for name, schema in tool.schema["properties"].items()}


class Audit:
    """Makes calls on a world and checks them in plain SQL, sharing no rule's code with the tools."""

    def __init__(self):
        self.world = World.from_image(start_image())
        self.goods = self._goods()

    def rows(self, sql):
        return self.world.connection.execute(sql).fetchall()

    def call(self, name, arguments):
        """The result, or None if the call was refused."""
        tool, position, gates = TOOLS[name], self.world.position, self._open_gates()
        try:
            result = tool.call(self.world, arguments)
        except Refusal as refusal:
            assert self.world.position == position
            assert len(json.dumps(refusal.as_json(), ensure_ascii=False).encode()) < RESULT_CHARACTERS
            return None
        sent = json.dumps(result, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        assert len(sent.encode()) < RESULT_CHARACTERS
        assert gates >= set(tool.needs)
        assert result.get("source", None) in gates | {None}
        if name == "authorize_checkout" and result["kind"] == "order":
            assert "purchase" in gates
        if self.world.position != position:
            assert tool.writes
            assert tool.service == "user" or self._open_gates() == gates
            self._check_books()
        return result

    def _open_gates(self):
        rows = self.rows(
            "SELECT id FROM permissions WHERE allowed UNION SELECT id FROM sources WHERE connected "
            "UNION SELECT 'vip' FROM wallet, _clock WHERE vip_until >= date(now)"
        )
        return {gate for (gate,) in rows}

    def _goods(self):
        """Units in stock plus units sold, which never changes."""
        goods = Counter(dict(self.rows("SELECT id, stock FROM products")))
        assert min(goods.values()) >= 0
        for (items,) in self.rows("SELECT items FROM transactions WHERE status = 'paid'"):
            for line in json.loads(items):
                goods[line["product_id"]] += line["size"] * line["quantity"]
        return goods

    def _check_books(self):
        ((balance, ledger),) = self.rows(
            "SELECT balance_cents, sum(iif(kind IN ('top_up', 'refund'), total_cents, -total_cents)) "
            "FROM _wallet, _transaction WHERE status IN ('paid', 'refunded')"
        )
        assert balance == ledger >= 0
        assert not self.rows("SELECT id FROM transactions WHERE total < 0")
        assert self._goods() == self.goods
        spent = self.rows(
            "SELECT voucher_id FROM transactions WHERE status = 'paid' AND voucher_id NOT NULL ORDER BY 1"
        )
        assert spent == self.rows("SELECT id FROM vouchers WHERE used ORDER BY 1")
        assert ("stale",) not in spent
        pairs = self.rows("SELECT a.status, t.status FROM appointments a JOIN transactions t ON t.id = transaction_id")
        assert set(pairs) <= {("pending",) * 2, ("booked", "paid"), ("cancelled",) * 2, ("cancelled", "refunded")}
        assert not self.rows(
            "SELECT 1 FROM appointments WHERE status != 'cancelled' GROUP BY date, time HAVING count(*) > 1"
        )
