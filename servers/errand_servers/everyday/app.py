"""The app itself."""

from errand_servers.app import App
from errand_servers.cards.service import chat
from errand_servers.everyday import tools
from errand_servers.everyday.descriptions import DESCRIPTIONS
from errand_servers.everyday.filters import Filing, filtered
from errand_servers.everyday.settings import SETTINGS
from errand_servers.health.service import health
from errand_servers.permissions.service import permissions
from errand_servers.shopping.service import shopping
from errand_servers.wallet.service import wallet

_BRIEFING = """\
You are the assistant in the user's health, shopping and wallet app. It is now {now}. Some things only the user can \
do, such as approving a payment."""

_POLICY = """\
How the app is configured:
- A day, night or workout that a disconnected device recorded looks just like one that nothing recorded. \
get_system_settings shows which are connected.
- The user's preferences can keep records out of a list, and the list won't say so: sessions, meals, notes, \
reminders, providers, appointments, care plans, products, vouchers and payments. \
get_system_settings shows them, by section.
- So when something that you expect is absent, look at both before you conclude that it doesn't exist. If one could \
explain it, ask the user to change that one, and look again. Don't ask for changes that the request doesn't call for."""

_LISTS = {
    "get_session_records": {"records": "record_id"},
    "get_meal_records": {"records": "record_id"},
    "list_notes": {"notes": "note_id"},
    "list_daily_reminders": {"reminders": "reminder_id"},
    "med_get_provider_list": {"providers": "provider_id"},
    "med_get_resources": {"appointments": "appointment_id", "care_plans": "care_plan_id"},
    "get_wallet": {"vouchers": "voucher_id"},
    "get_transactions": {"transactions": "transaction_id"},
}

_health, _wallet = health.copy(), wallet.copy()
for service in (_health, _wallet):
    for name in service.tools.keys() & _LISTS.keys():
        service.tools[name] = filtered(service.tools[name], **_LISTS[name])

_shopping = shopping.copy(without=["browse_items"])
_shopping.include(tools.shop_tools)

_permissions = permissions.copy(without=permissions.tools)
_permissions.include(tools.settings_tools)
_permissions.table(Filing, clearable=False, on_phone=False, harmless=True)
_permissions.user_action("change a preference")(tools.change_setting)
for setting in SETTINGS.values():
    _permissions.add_gate(setting.gate)

EVERYDAY = App(
    "everyday",
    # Answers are collected in the debrief, so there is no tool for them.
    (_health, _shopping, _wallet, _permissions, chat.copy(without=["submit_answer"])),
    _BRIEFING,
    _POLICY,
    DESCRIPTIONS,
    takes_requests=True,
)
