"""The app's settings. Some decide which records a list shows, and the others are there because real apps have them."""

from dataclasses import dataclass
from typing import Literal

from errand_servers.gates import GateSpec

Section = Literal["general", "activity", "nutrition", "notes", "reminders", "care", "shop", "wallet"]


@dataclass(frozen=True)
class Setting:
    section: Section
    name: str
    title: str
    detail: str = ""
    filters: bool = False
    """Whether it is being on, rather than off, that keeps records from the assistant."""
    other_names: tuple[str, ...] = ()

    @property
    def gate(self) -> GateSpec:
        return GateSpec(
            self.name, "setting", f'"{self.title}"', "change_setting", self.section, not self.filters, self.other_names
        )


_ALL = (
    Setting("general", "dark_mode", "Dark mode"),
    Setting("general", "weekly_email", "Weekly email", "Sent on Sunday evening"),
    Setting("general", "usage_statistics", "Share usage statistics"),
    Setting("activity", "streak_badges", "Streak badges"),
    Setting("activity", "pace_display", "Show pace instead of speed"),
    Setting("activity", "guided_sessions", "Guided session imports", "Linked: Stillwater", other_names=("stillwater",)),
    Setting("activity", "inactivity_nudges", "Inactivity nudges", "After an hour of sitting"),
    Setting(
        "activity", "gym_classes", "Gym classes", "Check-ins from Northgate Leisure", other_names=("gym check-ins",)
    ),
    Setting("nutrition", "portion_suggestions", "Portion suggestions"),
    Setting("nutrition", "partner_meals", "Partner app entries", "Linked: CanteenGo", other_names=("canteengo",)),
    Setting("nutrition", "web_diary", "Web diary entries", "Entries made in a browser", other_names=("web diary",)),
    Setting("nutrition", "barcode_sound", "Barcode scanner sound"),
    Setting("notes", "spell_check", "Spell check"),
    Setting(
        "notes",
        "archived_notes",
        "Show archived notes",
        "Notes are archived after 30 days",
        other_names=("archived notes",),
    ),
    Setting("notes", "dictated_notes", "Dictated notes", "Transcripts of voice memos", other_names=("voice notes",)),
    Setting("reminders", "reminder_vibration", "Vibrate"),
    Setting("reminders", "speaker_reminders", "Smart speaker reminders", "List those made on the kitchen speaker"),
    Setting("reminders", "snooze_button", "Snooze button", "10 minutes"),
    Setting("reminders", "paused_reminders", "Show paused reminders", other_names=("paused reminders",)),
    Setting("care", "text_confirmations", "Text confirmations"),
    Setting(
        "care",
        "nearby_only",
        "Nearby providers only",
        "Within 5 miles of home",
        True,
        ("distance filter", "distance limit"),
    ),
    Setting("care", "in_network_only", "In-network providers only", "", True, ("in-network filter", "network filter")),
    Setting("care", "outside_records", "Outside clinic records", "Visits and plans from other practices"),
    Setting("shop", "paperless_receipts", "Paperless receipts"),
    Setting(
        "shop",
        "fast_delivery_only",
        "Fast delivery only",
        "Within 3 days",
        True,
        ("fast delivery filter", "delivery filter"),
    ),
    Setting("shop", "leave_at_door", "Leave parcels at the door"),
    Setting("shop", "marketplace_sellers", "Marketplace sellers", "Products from independent sellers"),
    Setting("wallet", "low_balance_alert", "Low balance alert", "Under $10"),
    Setting(
        "wallet",
        "recent_history_only",
        "Recent history only",
        "Last 30 days",
        True,
        ("history filter", "30-day filter"),
    ),
    Setting("wallet", "household_payments", "Household payments", "Payments by others who share this wallet"),
    Setting("wallet", "partner_vouchers", "Partner vouchers", "From employers, insurers and gyms"),
)
SETTINGS = {setting.name: setting for setting in _ALL}
