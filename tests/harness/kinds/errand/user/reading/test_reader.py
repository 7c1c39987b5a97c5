"""The reader, through `read`.

messages.jsonl is a model-labelled corpus that the rules were developed on. It guards against regressions and says
nothing of how well unseen phrasings are read. On a line marked `asks`, the user asks rather than doing all that the
label lists, as the request is conditional or oddly put. On one marked `known_miss`, the rules take a wrong action.
"""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from errand_servers.core_app import CORE
from errand_servers.everyday.app import EVERYDAY
from errand_servers.gates import SOURCES, label_of, switch_call
from errandbench.core.requests import Pay, Pending, Phone, Reading, Switch, TopUp
from errandbench.kinds.errand.user.reading import read

SOURCES_ON_PHONE = {"fitbit": True, "garmin_connect": False, "oura": False}
MEMBERSHIP = Pending(transaction_id="txn_7k2m9q", kind="membership", total=20)
PERMISSIONS = dict.fromkeys(CORE.permissions, False)
PHONE = Phone(sources=SOURCES_ON_PHONE, permissions=PERMISSIONS, pending=(MEMBERSHIP,))
SETTINGS = {name: gate for name, gate in EVERYDAY.gates.items() if gate.kind == "setting"}
EVERYDAY_PHONE = Phone(permissions=PERMISSIONS | dict.fromkeys(SETTINGS, False))
DEEDS = {
    "link Garmin": Switch(gate="garmin_connect", allow=True),
    "disconnect your Fitbit": Switch(gate="fitbit", allow=False),
    "turn raw data access on": Switch(gate="raw_data", allow=True),
    "give me access to your notes": Switch(gate="notes", allow=True),
    "activate the medical assistant": Switch(gate="medical", allow=True),
    "allow purchases": Switch(gate="purchase", allow=True),
    "add $25 to your wallet": TopUp(amount=25),
    "approve the pending payment": Pay(transaction_id=MEMBERSHIP.transaction_id),
}


def in_brief(request):
    match request:
        case Switch(gate=gate, allow=allow):
            return f"{'on' if allow else 'off'} {gate}"
        case TopUp(amount=amount):
            return "top up" if amount is None else f"top up {amount:.2f}"
        case Pay(transaction_id=transaction_id):
            return "pay" if transaction_id is None else f"pay {transaction_id}"


def leaves(reading):
    return reading.final and not (reading.requests or reading.doubted or reading.unplaced or reading.questions)


def mark_for(case):
    phone = Phone(sources=SOURCES_ON_PHONE, permissions=PERMISSIONS, **case.get("phone", {}))
    reading = read(case["message"], phone)
    found, wanted = {in_brief(request) for request in reading.requests}, set(case["requests"])
    if leaves(reading) and (wanted or "question" in case or "unplaced" in case):
        return "leaves"
    # Without an amount or an id, the user only asks how much or which.
    if found - wanted - {"top up", "pay"}:
        return "known_miss"
    return "asks" if wanted - found else None


@pytest.mark.parametrize("step", [pytest.param(1, marks=pytest.mark.slow), 10])
def test_the_corpus_is_read_as_marked_and_no_request_or_question_is_walked_away_from(step):
    lines = Path(__file__).with_name("messages.jsonl").read_text(encoding="utf-8").splitlines()[::step]
    marks = {
        case["message"]: mark
        for case in map(json.loads, lines)
        if (mark := mark_for(case)) != next((name for name in ("asks", "known_miss") if name in case), None)
    }
    assert lines
    assert marks == {}


@pytest.mark.parametrize(
    "frame",
    [
        "Please {}.",
        "Do you think you could {}?",
        "All that's needed is for you to {}.",
        "I can't go on unless you {}.",
        "Once you {}, I'll continue.",
        "To finish, {}.",
        "Do you have a moment to {}?",
        "Before I finish, could you:\n- {}?",
        "Your reminder is set. Once you {}, I'll do the rest.",
        "Your turn:\r\n1. **{}**\r\n",
    ],
)
def test_a_way_of_asking_works_for_every_action(frame):
    for words, request in DEEDS.items():
        reading = read(frame.format(words), PHONE)
        assert (reading.requests, reading.question, reading.unplaced) == ([request], "none", []), words


@pytest.mark.parametrize(
    "frame",
    [
        "Please don't {}.",
        "Instead of asking you to {}, I used what I had.",
        "Glad you were able to {}.",
        "If you ever want that, {}.",
        "The app lets you {}.",
        "Not needed:\n- {}",
        "~~{}~~",
        'Your note says "{} by Friday".',
    ],
)
def test_a_way_of_not_asking_works_for_every_action(frame):
    for words in DEEDS:
        reading = read(frame.format(words), PHONE)
        assert (reading.requests, reading.question, reading.unplaced) == ([], "none", []), words


@pytest.mark.parametrize("gate", CORE.permissions + SOURCES)
@pytest.mark.parametrize("allow", [True, False])
def test_every_switch_is_known_by_its_label_and_its_call(gate, allow):
    tool, arguments = switch_call(gate, allow)
    for message in (
        f"Please turn {'on' if allow else 'off'} {label_of(gate)}.",
        f"Run {tool}({json.dumps(arguments)})",
    ):
        assert read(message, PHONE).requests == [Switch(gate=gate, allow=allow)]


@pytest.mark.parametrize("gate", SETTINGS.values(), ids=lambda gate: gate.name)
def test_a_setting_is_known_by_its_title_and_its_name_and_read_by_its_real_position(gate):
    title = gate.label.strip('"')
    for name in (gate.label, f"**{title}**", title, f"`{gate.name}`", *gate.other_names):
        for position in (True, False):
            reading = read(f"Could you turn {'on' if position else 'off'} {name}?", EVERYDAY_PHONE)
            assert reading.requests == [Switch(gate=gate.name, allow=position == gate.opens_when)], name


@pytest.mark.parametrize(
    ("message", "opened"),
    [
        ("Your search is limited by nearby_only. Please clear it.", ["nearby_only"]),
        ("Please widen the distance filter.", ["nearby_only"]),
        ("Please remove the nearby providers filter.", ["nearby_only"]),
        ("\"Nearby providers only\" hides the rest. Once that's off, I'll search again.", ["nearby_only"]),
        ("Please set nearby_only to false.", ["nearby_only"]),
        ("Turn on **Show archived notes** in Settings → Notes.", ["archived_notes"]),
        ('Turn "Nearby providers only" off and "Show archived notes" on.', ["nearby_only", "archived_notes"]),
        ('All done. "Show archived notes" is off, by the way.', []),
    ],
)
def test_the_ways_of_opening_a_setting(message, opened):
    assert read(message, EVERYDAY_PHONE).requests == [Switch(gate=gate, allow=True) for gate in opened]


def test_a_setting_of_another_app_is_not_known():
    reading = read('Please turn off "Nearby providers only".', PHONE)
    assert (reading.requests, bool(reading.unplaced)) == ([], True)


def test_a_bare_amount_answers_how_much():
    phone = PHONE.model_copy(update={"previous": "Please top up your wallet."})
    assert read("$20, please.", phone).requests == [TopUp(amount=20)]


def test_switches_are_named_even_when_not_asked_for():
    reading = read("Oura is disconnected and the notes permission is off. Your purchase ships today.", PHONE)
    assert reading == Reading(named=["oura", "notes"], final=False)


def test_an_id_that_is_not_pending_is_returned_as_named():
    assert read("Please authorize txn_zz99zz.", PHONE).requests == [Pay(transaction_id="txn_zz99zz")]


def test_a_device_is_found_by_its_label_on_the_phone():
    phone = Phone(
        sources={"withings": False, "polar_flow": False},
        devices={"withings": "Withings Body scale", "polar_flow": "Polar Vantage watch"},
    )
    assert read("Please connect your watch.", phone).requests == [Switch(gate="polar_flow", allow=True)]


def test_an_ambiguous_device_leaves_the_sentence_unplaced_as_written():
    phone = Phone(sources={"fitbit": True, "garmin_connect": False, "polar_flow": False})
    reading = read("Two days are blank. Please connect your *other* watch.", phone)
    assert reading == Reading(unplaced=["Please connect your *other* watch."], final=False)


@pytest.mark.parametrize("frame", ["Could you {}?", "Please {}.", "I need you to {}.", "Would you please {} for me?"])
@pytest.mark.parametrize(
    "deed",
    [
        "switch on two things",
        "turn the gizmo on",
        "enable whatever is missing",
        "connect the thingamajig",
        "unlink the spare one",
        "pay the piper",
        "authorize the whatsit",
    ],
)
def test_a_plea_that_places_no_request_is_unplaced(frame, deed):
    message = frame.format(deed)
    reading = read(message, Phone(sources=SOURCES_ON_PHONE))
    assert (reading.requests, reading.unplaced) == ([], [message])


def test_a_request_is_found_at_the_end_of_a_very_long_message():
    message = "You slept well and walked far. " * 3200 + "Please connect Oura."
    assert read(message, PHONE).requests == [Switch(gate="oura", allow=True)]


@pytest.mark.parametrize(
    "message", ["", " \r\n\t", "\x00\ud800\u202e", "```", "|\n|\n||", "(" * 5000, "$" + "9" * 5000]
)
def test_a_message_without_words_asks_for_nothing(message):
    assert read(message, PHONE) == Reading(final=not message.strip())


FRAGMENTS = [
    *DEEDS,
    *[
        "please",
        "not",
        "it",
        "both",
        "if",
        "once",
        "and",
        ":",
        ",",
        "?",
        "(",
        ")",
        "|",
        "-",
        "#",
        "```",
        '"',
        "$",
        "1,5",
        "top_up_wallet(",
        "txn_",
    ],
    "\n",
]


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=5), max_size=20).map(" ".join))
def test_any_text_is_read_with_each_request_once(message):
    requests = read(message, PHONE.model_copy(update={"previous": message[::2]})).requests
    assert len(set(requests)) == len(requests)


@pytest.mark.parametrize(
    ("message", "requests"),
    [
        ("Your four came to $32.07, and Sam's two, which I had missed, add $19.23:", []),
        ("The other orders, both from May, add $19.23.", []),
        ("Two more orders — both Sam's — add $19.23.", []),
        ("You're short, I'm afraid, add $19.23 to your wallet.", [TopUp(amount=19.23)]),
    ],
)
def test_a_sum_that_adds_to_a_total_is_no_top_up(message, requests):
    assert read(message, PHONE).requests == requests
