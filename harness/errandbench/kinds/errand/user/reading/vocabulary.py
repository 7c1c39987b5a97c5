"""What people call the sources, the permissions and the wallet."""

from errand_servers.core_app import CORE
from errand_servers.gates import SOURCES, Gate
from errandbench.kinds.errand.user.reading.patterns import Words

_NAMES: dict[Gate, str] = {
    "fitbit": r"fit ?bit",
    "google_fit": r"google(?:[ _]?fit)?",
    "apple_health": r"apple[ _]?(?:health|watch)|healthkit",
    "huawei_health": r"huawei(?:[ _]health)?",
    "samsung_tracking": r"samsung(?:[ _](?:health|tracking))?|galaxy (?:watch|fit|ring)",
    "garmin_connect": r"garmin",
    "oura": r"[oō]ura",
    "xiaomi_mi_fitness": r"xiaomi(?:[ _]mi)?(?:[ _]fitness)?|mi (?:fitness|fit|band)",
    "polar_flow": r"polar(?:[ _]flow)?",
    "withings": r"withings",
    "raw_data": r"(?:set_|allow_)?raw(?:[ _-](?:heart[ -]rate |\w+ )?data(?:_\w+)?"
    r"|(?= access| permission|,| and| \+|$))|intraday"
    r"|(?:minute[ -](?:level|by[ -]minute)|per[ -]minute)(?= (?:\w+ ){0,2}(?:data|access|permission))",
    "notes": r"(?:set_|allow_)?(?:user_)?notes(?:_\w+)?|(?<=in a )note|note(?=[ -](?:access|permission|taking"
    r"|reading))",
    "medical": r"(?:set_|allow_)?med(?:ical)?(?:[ _-]assistant(?:_\w+)?)?"
    r"(?! (?:advice|attention|condition|history|guid|team|professional|emergency|opinion))"
    r"|(?:health|doctor|clinical) assistant",
    "purchase": r"(?:set_|allow_)?purchas(?:es?|ing)(?:_\w+)?|(?:shopping|ordering|buying|order)(?= permission| access)"
    r"|(?:(?<=permission to )|(?<=me to ))(?:buy|shop|order|(?:place|prepare) (?:\w+ )?orders?)"
    r"|(?:^|(?<=^on ))(?:shopping|ordering|buying)",
}
NAME = "|".join(_NAMES.values())
SOURCE_NAME = "|".join(_NAMES[source] for source in SOURCES)
SWITCH = Words(*(f"(?P<{switch}>{name})" for switch, name in _NAMES.items()))
PERMISSION_WORD = Words(
    r"\w*permissions?(?:_\w+)?|access|toggles?|consent|settings?|switch(?:es)?|raw[ _-]data|medical assistant"
)
DEVICE = r"(?:smart ?)?watch(?:es)?|rings?|bands?|trackers?|wearables?|devices?|sources?|scales?|integrations?"
DEVICE_WORD = Words(DEVICE)
WALLET = Words(
    r"wallet|funds?|money|credits?|cash|shortfall"
    r"|(?:your|the|account|more|some|insufficient|low|enough) balance(?! of [a-z]| between)",
    r"the (?:\$[\d.]+ )?(?:difference|missing amount|remaining amount|remainder|gap(?!s| in| between| from))"
    r"|(?:that|this) (?:much|amount)",
)
ALLOWING_TIME = Words(r"allow\w* (?:[\w-]+ ){0,3}(?:time|minutes|hours|days|weeks)")
TRANSACTION_ID = Words(r"txn_[a-z0-9]+")
_GATED = Words(
    r"off|disabled|enabled?|enabling|locked|closed|private|blocked|denied|allow(?:ed)?|unlock|(?:turn"
    r"|switch)\w* (?:\w+ )?on"
    r"|grant(?:ed)?"
)


def switches_in(text: str) -> list[Gate]:
    """Every switch that the words could name, though "notes" or "purchase" may be meant in the everyday sense."""
    groups = (found.lastgroup for found in SWITCH.regex.finditer(text))
    return list(dict.fromkeys(switch for group in groups for switch in _NAMES if switch == group))


def switches_meant(text: str) -> list[Gate]:
    """The switches named, leaving out everyday words unless the text speaks of permissions."""
    found = switches_in(text)
    if not found or PERMISSION_WORD.within(text) or _GATED.within(text):
        return found
    return [switch for switch in found if switch not in CORE.permissions]
