"""Reminders that repeat every week."""

from typing import Annotated, get_args

from pydantic import Field

from errand_servers import wrong
from errand_servers.arguments import ClockTime, PageNumber, ShortText
from errand_servers.health.tables import Reminder, Weekday
from errand_servers.lookup import find
from errand_servers.paging import Paged, page_of
from errand_servers.registry import Output, ToolGroup
from errand_servers.world import World

tools = ToolGroup()

WEEK: tuple[Weekday, ...] = get_args(Weekday)


class ReminderView(Output):
    reminder_id: str
    title: str
    time_of_day: str
    repeat_days: list[Weekday]


class Reminders(Paged):
    reminders: list[ReminderView]


class DeletedReminder(Output):
    reminder_id: str
    deleted: bool = True


def _view(reminder: Reminder) -> ReminderView:
    return ReminderView.of(reminder, reminder_id=reminder.id)


@tools.tool()
def list_daily_reminders(world: World, page: PageNumber = 1) -> Reminders:
    """The user's reminders, each with its time and weekdays."""
    reminders, pages = page_of(map(_view, world.all(Reminder)), page)
    return Reminders(reminders=reminders, page=page, pages=pages)


@tools.tool(effect="creates", on=Reminder, any_order=True, wrong={"time_of_day": wrong.later})
def create_daily_reminder(
    world: World,
    title: ShortText,
    time_of_day: ClockTime,
    repeat_days: Annotated[list[Weekday], Field(min_length=1, max_length=14)] | None = None,
) -> ReminderView:
    """Add a reminder that repeats on the given weekdays, or every day if repeat_days is left out. To change a reminder,
    delete it and create it again."""
    days = [day for day in WEEK if day in (repeat_days or WEEK)]
    return _view(world.add(Reminder(title=title, time_of_day=time_of_day, repeat_days=days)))


@tools.tool(effect="deletes", on=Reminder, any_order=True)
def delete_daily_reminder(world: World, reminder_id: ShortText) -> DeletedReminder:
    """Delete a reminder for good."""
    world.delete(find(world, Reminder, "reminder_id", reminder_id))
    return DeletedReminder(reminder_id=reminder_id)
