"""Workouts that a device recorded, and sessions logged by hand."""

import datetime as dt

from sqlalchemy import bindparam
from sqlmodel import col, select

from errand_servers import wrong
from errand_servers.arguments import Date, OptionalText, PageNumber, ShortText, Stamp, check_range, moments_of
from errand_servers.errors import Code, Refusal
from errand_servers.health.recorded import visible_day, visible_workouts
from errand_servers.health.tables import ActivitySession, Meal, SessionType, Workout
from errand_servers.paging import Paged, page_of
from errand_servers.registry import Output, ToolGroup
from errand_servers.world import World

tools = ToolGroup()

_SESSIONS = (
    select(ActivitySession)
    .where(col(ActivitySession.start_time).between(bindparam("first"), bindparam("last")))
    .order_by(col(ActivitySession.start_time))
)


class WorkoutView(Output):
    record_id: str
    sport: SessionType
    start_time: dt.datetime
    duration: int
    steps: int
    calories: int
    distance_m: int
    average_heart_rate: int


class Workouts(Paged):
    records: list[WorkoutView]


class SessionView(Output):
    record_id: str
    session_type: SessionType
    start_time: dt.datetime
    end_time: dt.datetime
    duration: int
    user_note: str


class Sessions(Paged):
    records: list[SessionView]


class DeletedRecord(Output):
    record_id: str
    deleted: bool = True


def sessions_between(world: World, start_date: dt.date, end_date: dt.date) -> list[ActivitySession]:
    return world.query(_SESSIONS, **moments_of(start_date, end_date))


def _view(session: ActivitySession) -> SessionView:
    duration = (session.end_time - session.start_time) // dt.timedelta(minutes=1)
    return SessionView.of(session, record_id=session.id, duration=duration)


@tools.tool()
def get_sport_records(world: World, start_date: Date, end_date: Date, page: PageNumber = 1) -> Workouts:
    """Workouts that connected sources recorded, oldest first, with duration in minutes and kilocalories burned. Both
    dates are included. Activities logged by hand are in get_session_records."""
    check_range(start_date, end_date)
    workouts = visible_workouts(world, start_date, end_date)
    records, pages = page_of((WorkoutView.of(workout, record_id=workout.id) for workout in workouts), page)
    return Workouts(records=records, page=page, pages=pages)


@tools.tool()
def get_session_records(world: World, start_date: Date, end_date: Date, page: PageNumber = 1) -> Sessions:
    """Activity sessions logged by hand that began on these dates (both included), oldest first, with duration in
    minutes. Workouts that a device recorded are in get_sport_records."""
    records, pages = page_of(map(_view, sessions_between(world, start_date, end_date)), page)
    return Sessions(records=records, page=page, pages=pages)


@tools.tool(
    effect="creates",
    on=ActivitySession,
    any_order=True,
    wrong={"end_time": wrong.ten_minutes_later, "session_type": wrong.either("swimming", "yoga")},
)
def create_session_record(
    world: World, start_time: Stamp, end_time: Stamp, session_type: SessionType, user_note: OptionalText = ""
) -> SessionView:
    """Log an activity session of up to 24 hours by hand. It doesn't change what devices recorded. To correct a session,
    delete it and log it again."""
    if not start_time < end_time <= start_time + dt.timedelta(hours=24):
        raise Refusal(Code.INVALID_ARGUMENT, "end_time: must be after start_time, by 24 hours at most.")
    session = ActivitySession(start_time=start_time, end_time=end_time, session_type=session_type, user_note=user_note)
    return _view(world.add(session))


@tools.tool(effect="deletes", on=(Meal, ActivitySession), any_order=True)
def delete_record(world: World, record_id: ShortText) -> DeletedRecord:
    """Delete a meal or a session logged by hand, for good. A workout that a device recorded can't be deleted."""
    if record := world.get(Meal, record_id) or world.get(ActivitySession, record_id):
        world.delete(record)
        return DeletedRecord(record_id=record_id)
    workout = world.get(Workout, record_id)
    if workout and visible_day(world, workout.date):
        raise Refusal(Code.CONFLICT, "record_id: a workout that a device recorded can't be deleted.")
    raise Refusal(Code.NOT_FOUND, f"record_id: there is no meal or session {record_id!r}.")
