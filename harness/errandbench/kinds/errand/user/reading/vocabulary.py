"""What people call the app's gates. In a sentence, each name is replaced by a mark such as `@raw_data`."""

import re
from functools import cache

from errand_servers.gates import GATES, SOURCES, Gate, GateSpec, is_permission
from errandbench.core.requests import Phone
from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.spelling import plain

_COMMON_NAMES: dict[Gate, str] = {
    "fitbit": r"fit bit",
    "apple_health": r"apple watch|healthkit",
    "huawei_health": r"huawei",
    "samsung_tracking": r"samsung(?: health)?|galaxy (?:watch|fit|ring)",
    "garmin_connect": r"garmin",
    "oura": r"ōura",
    "xiaomi_mi_fitness": r"xiaomi|mi (?:fitness|fit|band)",
    "polar_flow": r"polar",
    "raw_data": r"raw [\w-]+(?: rate)? data|raw(?= access| permission)"
    r"|(?:minute[ -](?:level|by[ -]minute)|per[ -]minute|intraday)(?= (?:data )?(?:access|permission))"
    r"|(?<=access to )(?:minute-level|per-minute) data",
    "notes": r"user[ _]notes|note(?=[ -](?:access|permission|taking))",
    "medical": r"med(?:ical)?[ _-]assistant",
    "purchase": r"purchas(?:es|ing)|(?:shopping|ordering|buying|order)(?= permission| access)"
    r"|(?:(?<=allow )|(?<=enable ))(?:shopping|ordering)"
    r"|(?:(?<=permission to )|(?<=allow me to )|(?<=let me )|(?<=authorize me to ))"
    r"(?:buy|shop|order|(?:place|prepare) (?:\w+ )?orders?)",
}
GATE = r"@\w+"
_MARK = re.compile(r"@(\w+)")
PERMISSION = r"permissions?|access|toggles?|consent|settings?|switch(?:es)?|scopes?|filters?"
PERMISSION_WORD = Words(PERMISSION)
DEVICE = r"(?:smart ?)?watch(?:es)?|rings?|bands?|trackers?|wearables?|devices?|sources?|scales?|integrations?"
TRANSACTION_ID = Words(r"txn_[a-z0-9]+")
_SWITCH_WORD = Words(
    PERMISSION, r"off|disabled|enabl\w+|locked|blocked|denied|allow\w*|grant\w*|(?:turn|switch)\w* on|@raw_data"
)


def gates_of(phone: Phone) -> tuple[GateSpec, ...]:
    """The gates that a message can name. A phone that lists no permissions stands for every loaded app."""
    own = phone.permissions or [name for name, gate in GATES.items() if gate.kind in ("permission", "setting")]
    return tuple(GATES[name] for name in (*own, *SOURCES))


def marked(text: str, gates: tuple[GateSpec, ...]) -> str:
    """The plain text with each gate's name replaced by its mark."""
    pattern, owners = _names(gates)
    return pattern.sub(lambda found: f"@{owners[(found.lastindex or 1) - 1]}", text)


@cache
def _names(gates: tuple[GateSpec, ...]) -> tuple[re.Pattern[str], list[Gate]]:
    names = [(_COMMON_NAMES[gate.name], gate.name) for gate in gates if gate.name in _COMMON_NAMES]
    for gate in gates:
        for name in (gate.name, re.sub(r"^the | permission$", "", gate.label), *gate.other_names):
            names.append((_loosely(plain(name)), gate.name))
        if gate.kind == "setting":
            # "Nearby providers only" is also "the nearby providers filter".
            short = re.sub(r"^(?:only )?show |^only | only$", "", plain(gate.label))
            names.append((rf"{_loosely(short)}(?= (?:filter|setting|toggle|option))", gate.name))
    # The longest name wins, so "Show archived notes" is not the notes permission, nor "Garmin Connect" an order.
    names.sort(key=lambda name: -name[0].count("[ _-]"))
    alternatives = "|".join(f"({pattern})" for pattern, _ in names)
    return re.compile(rf"(?<![\w-])(?:{alternatives})(?!\w)"), [gate for _, gate in names]


def _loosely(name: str) -> str:
    return "[ _-]".join(map(re.escape, re.split("[ _-]", name)))


def gates_in(text: str) -> list[Gate]:
    """Every gate that the words could name, though "notes" or "purchase" may be meant in the everyday sense."""
    return list(dict.fromkeys(_MARK.findall(text)))


def gates_meant(text: str) -> list[Gate]:
    """The gates named, leaving out permissions unless the text speaks of switches."""
    return [gate for gate in gates_in(text) if not is_permission(gate) or _SWITCH_WORD.within(text)]
