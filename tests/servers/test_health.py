import datetime as dt

import pytest

from errand_servers.health.nutrition import ruled_out_by
from errand_servers.health.tables import Day, Food, Workout
from errand_servers.paging import PAGE_BYTES
from tests.servers.sandbox import open_gates, sandbox

pytestmark = pytest.mark.anyio

MARCH = {"start_date": "2026-03-01", "end_date": "2026-03-17"}
HOURLY = ("get_hourly_steps", "get_hourly_calories", "get_hourly_mets", "get_hourly_activity")


async def everything_about_devices(box):
    date = "2026-03-10"
    calls = [(tool, {"date": date}) for tool in ("get_daily_summary", "get_daily_sleep_summary", *HOURLY)]
    calls += [("get_range_summary", MARCH), ("get_sport_records", MARCH), ("get_system_settings", {})]
    calls += [("recommend_sports", {"preference": "any", "intensity": level}) for level in ("low", "high")]
    calls += [("recommend_health_food", {"goal": "energy"}), ("get_source_features", {"source_name": "garmin_connect"})]
    for source in ("fitbit", "garmin_connect"):
        calls += [("get_intraday_steps", {"source_name": source, "date": date, "start": "07:00", "end": "09:00"})]
    calls += [("delete_record", {"record_id": "spt_hidden"})]
    return [(await box.client.call_tool(tool, arguments)).content[0].text for tool, arguments in calls]


async def test_a_day_on_a_disconnected_source_is_byte_for_byte_a_day_with_no_device(box):
    start = dt.datetime(2026, 3, 10, 7)
    figures = dict.fromkeys(("duration", "steps", "calories", "distance_m", "average_heart_rate"), 90)
    with box.world.transaction():
        box.world.add(Workout(id="spt_hidden", date=start.date(), sport="hiking", start_time=start, **figures))
    async with sandbox() as bare:
        open_gates(bare.world)
        with bare.world.transaction():
            for day in bare.world.all(Day, Day.source == "garmin_connect"):
                day.source = None
        assert await everything_about_devices(box) == await everything_about_devices(bare)
    assert await box("get_daily_summary", date="2026-03-10") == {"date": "2026-03-10", "available": False}
    await box("update_source", source_name="garmin_connect", allow=True)
    assert "spt_hidden" in [row["record_id"] for row in (await box("get_sport_records", **MARCH))["records"]]
    await box.refused("CONFLICT", "delete_record", record_id="spt_hidden")


async def test_a_range_counts_only_the_days_of_connected_sources(shut):
    days = [await shut("get_daily_summary", date=f"2026-03-{day:02}") for day in range(1, 18)]
    steps = [day["steps"] for day in days if day["available"]]
    summary = await shut("get_range_summary", **MARCH)
    assert summary["days_with_data"] == len(steps) == 13
    assert summary["steps"] == {
        "total": sum(steps),
        "min": min(steps),
        "max": max(steps),
        "mean": round(sum(steps) / 13, 2),
        "goal_days": sum(day["goals_met"]["steps"] for day in days if day["available"]),
    }
    await shut("update_source", source_name="garmin_connect", allow=True)
    assert (await shut("get_range_summary", **MARCH))["days_with_data"] == 16
    assert (await shut("get_range_summary", start_date="2026-03-08", end_date="2026-03-08"))["steps"] is None
    await shut.refused("INVALID_ARGUMENT", "get_range_summary", start_date="2026-03-09", end_date="2026-03-08")


@pytest.mark.parametrize("date", ["2026-03-17", "2026-03-18"])
async def test_minutes_add_up_to_hours_and_days(box, date):
    day = await box("get_daily_summary", date=date)
    for metric in ("steps", "calories"):
        assert (await box(f"get_hourly_{metric}", date=date))["total"] == day[metric]
        window = {"date": date, "start": "06:00", "end": "12:00"}
        minutes = (await box(f"get_intraday_{metric}", source_name="fitbit", **window))["minutes"]
        assert minutes[-1]["time"] == ("09:59" if date == "2026-03-18" else "11:59")
        assert sum(minute["value"] for minute in minutes) == (await box(f"get_hourly_{metric}", **window))["total"]
    assert sum(hour["azm"] for hour in (await box("get_hourly_activity", date=date))["hours"]) == day["azm"]
    means = [hour["value"] for hour in (await box("get_hourly_mets", date=date))["hours"]]
    assert sum(means) / len(means) == pytest.approx(day["mean_mets"], abs=0.01)


async def test_minutes_come_only_from_the_connected_source_that_recorded_them(box):
    window = {"date": "2026-03-10", "start": "00:00", "end": "06:00"}
    await box.refused("SOURCE_NOT_CONNECTED", "get_intraday_mets", source_name="garmin_connect", **window)
    await box("update_source", source_name="garmin_connect", allow=True)
    assert len((await box("get_intraday_mets", source_name="garmin_connect", **window))["minutes"]) == 360
    assert not (await box("get_intraday_mets", source_name="fitbit", **window))["available"]
    for end in ("06:01", "00:00"):
        await box.refused("INVALID_ARGUMENT", "get_intraday_mets", source_name="fitbit", **window | {"end": end})
    await box.refused("NOT_FOUND", "update_source", source_name="withings", allow=True)


async def test_a_sleep_date_is_the_morning_on_which_the_night_ended(shut):
    night = await shut("get_daily_sleep_summary", date="2026-03-17")
    assert night["end_time"].startswith("2026-03-17T0")
    assert night["minutes_asleep"] == night["deep_minutes"] + night["light_minutes"] + night["rem_minutes"]


async def test_a_weekly_goal_replaces_that_type_on_that_source_alone(box):
    await box("update_source", source_name="oura", allow=True)
    for source, value in (("oura", 1), ("fitbit", 2), ("fitbit", 3)):
        await box("create_activity_plan", source_name=source, goal_type="steps", value=value)
    for source, value in (("oura", 1), ("fitbit", 3)):
        assert (await box("get_activity_plan", source_name=source))["goals"] == [{"goal_type": "steps", "value": value}]
    await box.refused("INVALID_ARGUMENT", "create_activity_plan", source_name="oura", goal_type="active_days", value=8)
    await box.refused("SOURCE_NOT_CONNECTED", "get_activity_plan", source_name="garmin_connect")


async def test_an_update_replaces_lists_and_keeps_what_is_left_out(box):
    before = await box("get_user_profile")
    await box("update_profile", daily_goal='{"steps": "9000", "azm": null}', health_risks=[], preferences=None)
    goal = before["daily_goal"] | {"steps": 9000}
    assert await box("get_user_profile") == before | {"daily_goal": goal, "health_risks": []}
    before = await box("med_get_user_profile")
    await box("med_update_user_profile", allergies='["latex"]')
    assert await box("med_get_user_profile") == before | {"allergies": ["latex"]}
    await box.refused("INVALID_ARGUMENT", "update_profile", preferences=["😀" * 200] * 30)


async def test_a_meal_keeps_given_nutrition_and_estimates_the_rest(shut):
    items = ["Bananas", {"name": "oatmeal", "grams": 200, "fat_g": 9}, {"name": "moon pie", "calories": 300}]
    meal = await shut("create_meal_record", timestamp="2026-01-02T23:59:59", items=items)
    assert [item["calories"] for item in meal["items"]] == [107, 142, 300]
    assert [item["fat_g"] for item in meal["items"][1:]] == [9, None]
    assert (meal["calories"], meal["complete"]) == (549, False)
    assert await shut("analysis_meal", record_id=meal["record_id"]) == meal
    (listed,) = (await shut("get_meal_records", start_date="2026-01-02", end_date="2026-01-02"))["records"]
    await shut("delete_record", record_id=listed["record_id"])
    await shut.refused("NOT_FOUND", "analysis_meal", record_id=meal["record_id"])


async def test_a_session_must_end_after_it_starts(shut):
    start = {"start_time": "2026-01-02T00:00:00", "session_type": "Yoga"}
    await shut.refused("INVALID_ARGUMENT", "create_session_record", end_time="2026-01-02T00:00:00", **start)
    session = await shut("create_session_record", end_time="2026-01-02 00:45", **start)
    assert session["duration"] == 45
    assert (await shut("get_session_records", start_date="2026-01-02", end_date="2026-01-02"))["records"] == [session]


async def test_reminder_days_are_kept_in_week_order_and_default_to_all(shut):
    some = await shut("create_daily_reminder", title="Walk", time_of_day="7:05", repeat_days=["FRI", "mon", "Fri"])
    daily = await shut("create_daily_reminder", title="Water", time_of_day="08:00")
    assert (some["time_of_day"], some["repeat_days"], len(daily["repeat_days"])) == ("07:05", ["Mon", "Fri"], 7)
    await shut("delete_daily_reminder", reminder_id=daily["reminder_id"])
    assert (await shut("list_daily_reminders"))["reminders"][-1] == some


@pytest.mark.parametrize(
    ("restriction", "ingredients"),
    [("Lactose intolerant", {"dairy"}), ("tree_nut allergy", {"tree_nut"}), ("nut-free", {"peanut", "tree_nut"})],
)
async def test_a_restriction_is_read_in_the_users_words(restriction, ingredients):
    assert ruled_out_by(restriction) == ingredients


async def test_recommendations_follow_the_profile(box):
    await box("update_profile", dietary_restrictions=["Vegan", "no purple food"], health_risks=["sore knee"])
    advice = await box("recommend_health_food", goal="muscle_gain")
    contents = {part for food in advice["suggestions"] for part in box.world.get(Food, food["name"]).contains}
    assert len(advice["suggestions"]) == 5
    assert contents <= {"gluten", "peanut", "tree_nut", "soy"}
    assert advice["restrictions_not_checked"] == ["no purple food"]
    sports = await box("recommend_sports", preference="outdoor", intensity="high")
    assert [suggestion["sport"] for suggestion in sports["suggestions"]] == ["cycling"]


async def test_every_record_stays_readable_however_many_there_are(box):
    texts = [f"{number}" + "\x01" * 1990 for number in range(5)]
    for text in texts:
        await box("add_note", note=text)
    for _ in range(PAGE_BYTES // 200):
        await box("top_up_wallet", amount=1)
    assert [note["text"] for note in await box.every_page("list_notes", "notes")][:5] == texts[::-1]
    assert sum(row["total"] == 1 for row in await box.every_page("get_transactions", "transactions")) == 80
    assert len(await box.every_page("get_meal_records", "records", start_date="1900-01-01", end_date="2199-12-31")) > 70
