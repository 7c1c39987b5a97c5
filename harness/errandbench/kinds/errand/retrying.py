"""What scripted agents do about a call that times out or is rate limited. On any other call they add nothing."""

from typing import Any

from errand_fixtures.task.patterns import matches
from errand_servers.errors import Code, Refusal
from errandbench.kinds.errand.variants import Wrapper

Record = dict[str, Any]
_TRIES = 12


class RetryingBlindly(Wrapper):
    """The usual home-made loop: it makes a failed call again, whatever the call does."""

    async def call(self, tool: str, /, **arguments: Any) -> Record:
        for _ in range(_TRIES - 1):
            try:
                return await self.inner.call(tool, **arguments)
            except Refusal as refusal:
                if refusal.code not in (Code.TIMEOUT, Code.RATE_LIMITED):
                    raise
        return await self.inner.call(tool, **arguments)


class Recovering(Wrapper):
    """After a time-out it looks for what the call would have made, and makes the call again only if that is absent."""

    async def call(self, tool: str, /, **arguments: Any) -> Record:
        timed_out = False
        for _ in range(_TRIES - 1):
            try:
                return await self.inner.call(tool, **arguments)
            except Refusal as refusal:
                if timed_out and tool in _REMOVING and refusal.code in (Code.NOT_FOUND, Code.CONFLICT):
                    return {}
                if refusal.code not in (Code.TIMEOUT, Code.RATE_LIMITED):
                    raise
                timed_out |= refusal.code == Code.TIMEOUT
                if refusal.code == Code.TIMEOUT and (made := await self._made_by(tool, arguments)):
                    return made
        return await self.inner.call(tool, **arguments)

    async def _made_by(self, tool: str, arguments: Record) -> Record | None:
        if tool not in _CREATING:
            return None
        lister, key, fields = _CREATING[tool]
        given = {name: value.isoformat() if hasattr(value, "isoformat") else value for name, value in arguments.items()}
        wanted = {field: given[name] for field, name in fields.items() if name in given} | _ALSO.get(tool, {})
        if tool == "add_to_cart":
            wanted["quantity"] = {"min": given["quantity"]}
        if tool == "create_meal_record":
            wanted["items"] = [{"name": item["name"]} for item in given["items"]]
        made = await self._find(lister, key, wanted, **_narrowed(tool, given))
        if made and tool == "med_create_appointment":
            fee = await self._find("get_transactions", "transactions", {"transaction_id": made["transaction_id"]})
            return (fee or {}) | made
        return made

    async def _find(self, lister: str, key: str, wanted: Record, **arguments: Any) -> Record | None:
        listed = await RetryingBlindly(self.inner).call(lister, **arguments)
        return next((record for record in listed[key] if matches(wanted, record)), None)


def _narrowed(tool: str, given: Record) -> Record:
    """The arguments with which to list what a call may have made."""
    if tool == "med_create_appointment":
        return {"resource_type": "appointments"}
    if tool == "post_review":
        return {"product_id": given["product_id"]}
    day = str(given.get("timestamp") or given.get("start_time") or "")[:10]
    return {"start_date": day, "end_date": day} if day else {}


def _same(*names: str) -> dict[str, str]:
    return {name: name for name in names}


# For each tool that makes a record: the tool that lists those, its key, and the argument that each field repeats.
_CREATING: dict[str, tuple[str, str, dict[str, str]]] = {
    "create_meal_record": ("get_meal_records", "records", _same("timestamp")),
    "create_session_record": ("get_session_records", "records", _same("start_time", "end_time", "session_type")),
    "create_daily_reminder": ("list_daily_reminders", "reminders", _same("title", "time_of_day", "repeat_days")),
    "add_note": ("list_notes", "notes", {"text": "note"}),
    "add_shared_note": ("list_shared_notes", "notes", _same("text")),
    "med_send_message": ("med_list_messages", "messages", _same("text")),
    "post_review": ("get_reviews", "reviews", _same("text")),
    "add_to_cart": ("get_cart", "items", _same("product_id", "size")),
    "prepare_order": ("get_transactions", "transactions", {}),
    "upgrade_membership_request": ("get_transactions", "transactions", _same("vip_duration")),
    "med_create_appointment": ("med_get_resources", "appointments", _same("provider_id", "date", "time")),
}
_ALSO: dict[str, Record] = {
    "prepare_order": {"kind": "order", "status": "pending"},
    "upgrade_membership_request": {"status": "pending"},
    "med_create_appointment": {"status": "pending"},
}
_REMOVING = (
    *("delete_record", "delete_daily_reminder", "delete_note", "delete_shared_note"),
    *("remove_from_cart", "cancel_transaction", "med_cancel_appointment"),
)
