import os
from collections import Counter
from functools import reduce
from random import Random

import pytest

from tests.servers.calls import Audit, likely_arguments
from tests.servers.sandbox import TOOLS, open_gates

CALLS_PER_WORLD = 1000
BAD_VALUES = [
    *(None, True, False, [], {}, [[]], [None], {"": None}, {"\ud800": 1}, ["\ud800"], [{"name": "\ud800"}]),
    *(0, -1, -0.0, 0.005, 1.5, 5000, 2**31, 2**63, -(2**63) - 1, 10**400, 1e308, 5e-324),
    *(float("nan"), float("inf"), "NaN", "1e999", "9" * 5000, "٣", "[NaN]", "[1e999]", f"[{'9' * 5000}]"),
    *(
        "",
        " ",
        "\0",
        "a\0b",
        "\ud800",
        "\x01" * 200,
        "\x01" * 2000,
        "😀" * 2000,
        "x" * 100_000,
        "'; DROP TABLE cart;--",
    ),
    *(
        "0000-00-00",
        "0001-01-01",
        "1900-01-01",
        "2199-12-31",
        "9999-12-31",
        "2026-02-30",
        "٢٠٢٦-٠٣-١٠",
        "2026-03-\ud800",
    ),
    *("2199-12-31T23:59:59", "2026-03-17T24:00:00", "2026-03-17T07:00:00Z", "24:00", "23:60", "00:00"),
    *("[" * 50_000, "[" * 500 + "]" * 500, '["\\ud800"]', '{"\\ud800": 1}', ["\x01" * 200] * 30, list(range(5000))),
    [{"name": "banana", "calories": 20_000}, {"name": "banana", "grams": 0}],
    reduce(lambda inner, _: [inner], range(3000), []),
    reduce(lambda inner, _: {"steps": inner}, range(3000), {}),
]


def spoil(arguments, random):
    for _ in range(random.choice([1, 1, 1, 2])):
        name = random.choice([*arguments] * 6 + ["extra", "\ud800", "n" * 5000])
        if name in arguments and random.random() < 0.05:
            del arguments[name]
        else:
            arguments[name] = random.choice(BAD_VALUES)
    return arguments


def make_bad_calls(count):
    """Each spoiled call runs on a world that good calls keep moving. Anything but a result or a refusal fails."""
    outcomes = Counter()
    tools = list(TOOLS.values())
    for seed in range(count // CALLS_PER_WORLD):
        random, audit = Random(seed), Audit()
        with audit.world as world:
            for number in range(CALLS_PER_WORLD):
                if number % 200 == 0:
                    open_gates(world)
                tool = random.choice(tools)
                if number % 5 == 0:
                    audit.call(tool.name, likely_arguments(world, tool, random))
                result = audit.call(tool.name, spoil(likely_arguments(world, tool, random), random))
                outcomes["accepted" if result else "refused"] += 1
    assert outcomes["refused"] > outcomes["accepted"] > 0


def test_bad_calls_cause_no_internal_error_and_break_no_rule():
    make_bad_calls(3000)


@pytest.mark.slow
@pytest.mark.skipif(not os.environ.get("ERRANDBENCH_FUZZ"), reason="set ERRANDBENCH_FUZZ=100000 to make that many")
def test_many_bad_calls_cause_no_internal_error_and_break_no_rule():
    make_bad_calls(int(os.environ["ERRANDBENCH_FUZZ"]))
