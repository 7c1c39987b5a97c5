import pytest

from errand_servers.cards.answers import read_answer
from errand_servers.errors import Refusal

CHOICES = ["Week one", "yes", "no"]
READ = [
    ("number", "steps", "8432", [8432, 8432.0, "8,432", "8432.0 steps", " 8432 Steps. ", "8432 steps/day"]),
    ("number", "dollars", "12.5", ["$12.50", "12.5 dollars", "12.50 USD", 12.5]),
    ("number", "minutes", "420", ["420 min", "420 minutes", "0420"]),
    ("number", "kcal", "-100", ["-100 calories", "−100", -100]),
    ("number", "", "0", [0, "-0.0", ".0"]),
    ("date", "", "2026-03-10", ["2026-03-10", "March 10, 2026", "10th Mar 2026", "Tuesday, March 10 2026"]),
    ("time", "", "19:30", ["19:30", "7:30 pm", "7:30P.M.", "19:30:00"]),
    ("time", "", "00:00", ["12 am", "0:00", "midnight"]),
    ("choice", "", "Week one", ["WEEK ONE", "week_one"]),
    ("choice", "", "yes", [True, "Yes."]),
    ("dates", "", "none", [[], "[]", "None"]),
    (
        "dates",
        "",
        "2026-03-08,2026-03-10",
        [
            ["2026-03-10", "2026-03-08", "2026-03-10"],
            '["2026-03-08", "2026-03-10"]',
            "2026-03-10, 2026-03-08",
            "March 8, 2026, and March 10, 2026",
        ],
    ),
]
REFUSED = {
    "number": ["7 hours", "$7", "7 or 8", "7-8", "7h 30m", "1,5", "0,123", "8k", "1e3", "about 7", "NaN", [7], 10**400],
    "date": ["03/04/2026", "March 10", "2026-02-30", "Monday, March 10, 2026", "2026-03-10 or 2026-03-11", 20260310],
    "time": ["7", 7, "24:00", "13:00 pm", "7:30-8:00", "7.30"],
    "choice": ["week", "yes, no", ["yes"]],
    "dates": ["2026-03-08 to 2026-03-10", "2026-03-08, soon", ["2026-03-08", None], "March 8, 10, 2026"],
}


@pytest.mark.parametrize(("kind", "unit", "spelling", "values"), READ)
def test_every_way_of_writing_a_value_reads_alike(kind, unit, spelling, values):
    assert [read_answer(kind, unit, CHOICES, value) for value in values] == [spelling] * len(values)


@pytest.mark.parametrize("kind", REFUSED)
def test_what_could_be_misread_is_refused_with_the_form_to_use(kind):
    for value in [*REFUSED[kind], None, float("nan"), float("inf"), "", {}, *([True] if kind != "choice" else [])]:
        with pytest.raises(Refusal, match="INVALID_ARGUMENT: value: send"):
            read_answer(kind, "minutes", CHOICES, value)


@pytest.mark.parametrize("kind", REFUSED)
def test_every_card_takes_unknown(kind):
    assert read_answer(kind, "", CHOICES, "Unknown") == "unknown"


@pytest.mark.anyio
async def test_an_answer_is_echoed_as_read_and_the_last_one_stands(shut):
    await shut("submit_answer", question="total_steps", value=1)
    answer = await shut("submit_answer", question="Total_Steps", value="8,432")
    assert answer == {"question": "total_steps", "value": "8432", "unit": "steps"}
    await shut.refused("INVALID_ARGUMENT", "submit_answer", question="total_steps", value=None)
    assert shut.world.connection.execute("SELECT value FROM answers").fetchone() == ("8432",)
    assert (await shut("submit_answer", question="rest_days", value=[]))["value"] == "none"
    assert "total_steps, rest_days" in await shut.refused("NOT_FOUND", "submit_answer", question="steps", value=1)
