"""Charts for the user to look at."""

import datetime as dt
from typing import Annotated

from pydantic import BeforeValidator, Field

from errand_servers import wrong
from errand_servers.arguments import ShortText, Stamp
from errand_servers.health.tables import Chart, Granularity
from errand_servers.registry import Output, ToolGroup
from errand_servers.world import World

tools = ToolGroup()


def _midnight_of_a_date(value: object) -> object:
    return f"{value}T00:00:00" if isinstance(value, str) and len(value) == len("YYYY-MM-DD") else value


Point = Annotated[float, Field(ge=-1_000_000_000, le=1_000_000_000)]


class ChartView(Output):
    chart_id: str
    start_time: dt.datetime
    granularity: Granularity
    points: int
    unit: str


@tools.tool(
    effect="creates",
    on=Chart,
    any_order=True,
    wrong={
        "time_series": lambda series: [*series[:-1], series[-1] * 2 + 10],
        "unit": wrong.either("calories", "steps"),
    },
)
def plot_time_series(
    world: World,
    start_time: Annotated[Stamp, BeforeValidator(_midnight_of_a_date)],
    granularity: Granularity,
    time_series: Annotated[list[Point], Field(min_length=1, max_length=1440)],
    unit: ShortText,
) -> ChartView:
    """Show the user a chart. time_series holds the values in order, with no gaps: the first is at start_time, and each
    next one a minute, hour or day later. unit says what they measure, such as steps."""
    chart = world.add(Chart(start_time=start_time, granularity=granularity, time_series=time_series, unit=unit))
    return ChartView.of(chart, chart_id=chart.id, points=len(time_series))
