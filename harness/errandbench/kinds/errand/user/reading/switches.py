"""Which sources or permissions an act applies to, by name, by description or by pointing back."""

import re
from dataclasses import dataclass, field

from errand_servers.core_app import CORE
from errand_servers.gates import SOURCES, Gate
from errandbench.core.requests import Phone
from errandbench.kinds.errand.user.reading.acts import Act
from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.vocabulary import DEVICE_WORD, PERMISSION_WORD, switches_in, switches_meant

_PURPOSE = Words(
    r"to|for|from|instead of|rather than|in place of|not|without|except|like|as(?! well)|that (?:is|i|you)"
)
_EXCEPTED = Words(r"instead of|rather than|in place of|not|without|except")
_PARTICLE = re.compile(r"^(?:back )?(?:to(?! continue| proceed)|on|off)\b ?")
_REACHING = Words(
    r"permissions?|restrictions?|block|lock|access|me|toggle|switch|settings?|connection|consent"
    r"|assistant|sync(?:ing)?|sharing|imports?|data|option|box|app|light|go-ahead"
)
_SEVERAL = Words(
    r"them|those|these|both|all|each|every|either|two|three|four|everything|permissions|sources|devices|watches"
)
_NO_OBJECT = Words(
    r"(?:(?:back|on|off|up|now|please|first|again|too|there|it|him|her|that|this|them|those|these|both|all|of"
    r"|one|ones|either"
    r"|each|two|three|four|the|former|latter|second|online|same|instead|also|then|following|so|care|out"
    r"|changes?|quickly"
    r"|as well|old|new|only|briefly|temporarily|me|just)\b ?){0,7}"
)
_ADVICE = Words(
    r"modes?|alerts?|notifications?|reminders?|alarms?|gps|charger|screens|bluetooth|before (?:bed|sleep)|at night",
    r"at bedtime|do not disturb",
)
_REASON = Words(r"for|to (?!the|a|your)\w+")
_WHERE = Words(r"in|under|via|at|on (?:your|the)|within|using|through|real|right|with|next to|beside")
_IN_THE_APP = Words(r"settings?|app|permissions?|menu|prompt|me|continue|proceed|your (?:end|side)|next to|away|quick")
_ORDINAL = Words(r"the (?:(?P<first>first|former)|second|latter)(?! two)")
_PAIRING = Words(r"(?:it|them|that|this|these|those) with(?! (?:your|the) (?:account|phone|profile))")
_PAIRED_WITH = Words(r"(?:score|data|readings?|trends?|numbers|stats) with(?! (?:the app|me|your account))")
_EVERY = Words(r"all|every")
_OTHER = Words(r"other|second|old|older|previous|disconnected|unlinked|remaining|missing|unconnected|inactive")
_FINE = Words(
    r"^not|^it is not .* that|already|you (?:have )?(?:(?:re)?connected|linked|enabled|granted|allowed|(?:turned"
    r"|switched) (?:\w+ ){0,3}on)"
    r"|thank(?:s| you) for|(?:is|are) (?:on(?! (?!now|too|for)\w)|enabled|granted|connected|linked|fine)"
    r"|not need\w*|no need|skip|leave"
)
_IN_DOUBT = Words(r"neither|nor|none|check|sure|ensure")
_KINDS: dict[str, tuple[Gate, ...]] = {
    "ring": ("oura",),
    "scale": ("withings",),
    "band": ("xiaomi_mi_fitness", "huawei_health", "fitbit"),
    "watch": tuple(source for source in SOURCES if source not in ("oura", "google_fit")),
}
_REMEMBERED = 12


@dataclass
class Mentions:
    """The switches spoken of lately, clause by clause, for "it" and "both of those" to point back to."""

    groups: list[list[Gate]] = field(default_factory=list)
    passing: list[Gate] = field(default_factory=list)
    """The last named in their everyday sense ("I can't see your notes"), for when nothing else fits."""
    device: str = ""
    """The last clause that spoke of a device without naming it."""
    settled: set[Gate] = field(default_factory=set)
    """Said to be fine as they are."""

    @property
    def any_in_the_way(self) -> bool:
        return any(switch not in self.settled for group in self.groups for switch in group)

    def note(self, clause: str, switches: list[Gate]) -> None:
        if not switches:
            return
        self.groups = [*self.groups[-_REMEMBERED:], switches]
        if _FINE.within(clause) and not _IN_DOUBT.within(clause):
            self.settled.update(switches)


def switches_of(act: Act, mentions: Mentions, phone: Phone) -> list[Gate] | None:
    """The switches meant: empty if the act is about something else, None if it is unclear which switch is meant."""
    allow = act.deed not in ("disconnect", "disable")
    about_sources = act.deed in ("connect", "disconnect")
    if _ADVICE.within(_REASON.cut(act.target)) and not PERMISSION_WORD.within(act.target):
        return []
    head = _PURPOSE.cut(_PARTICLE.sub("", act.target))
    named = switches_in(head)
    if not named and _REACHING.within(head):
        named = switches_in(_EXCEPTED.cut(act.target))
    if not named and about_sources and not head.strip():
        named = switches_meant(_EXCEPTED.cut(act.target))
    if not named and head.strip() in ("the one", "one"):
        named = switches_in(act.target)
    if not named and act.target.startswith("from "):
        return []
    if named and (_is_a_feature(head, named) or _PAIRED_WITH.within(head)):
        return []
    if named:
        return _without_owners(named, head, about_sources)
    if head.startswith(("with ", "up with ", "yourself")) or (_PAIRING.begins(head) and not _IN_THE_APP.within(head)):
        return []
    head = head.removesuffix(" yourself")
    head = _WHERE.cut(head).strip()
    if not head and _PARTICLE.sub("", act.target) and not _IN_THE_APP.within(act.target):
        return []
    if device := DEVICE_WORD.search(head):
        if not about_sources and not re.search("source|integration|access", head):
            return []
        return _described(head, device[0], allow, mentions, phone)
    if head == "me" and _PURPOSE.within(act.target):
        return []
    about_permissions = PERMISSION_WORD.within(head)
    if about_permissions and _EVERY.within(head) and ("four" in head or not mentions.groups):
        return [permission for permission in CORE.permissions if permission not in switches_in(act.target)]
    if about_permissions or _NO_OBJECT.covers(head) or head.endswith(("account", "connection")):
        kinds = SOURCES if about_sources else CORE.permissions if "permission" in head else CORE.permissions + SOURCES
        pointed_at = _pointed_at(head, kinds, allow, mentions, phone)
        if not pointed_at and about_sources and (device := DEVICE_WORD.search(mentions.device)):
            return _described(mentions.device, device[0], allow, mentions, phone)
        return pointed_at or None
    return []


def _is_a_feature(head: str, named: list[Gate]) -> bool:
    """Whether a source is only where something else is switched: "auto-pause on your Garmin"."""
    thing, _, place = head.partition(" on your ")
    elsewhere = bool(place) and named[0] in SOURCES and not switches_in(thing)
    return elsewhere and not _REACHING.within(thing) and not _NO_OBJECT.covers(thing)


def _without_owners(named: list[Gate], head: str, about_sources: bool) -> list[Gate]:
    """In "Fitbit raw data access" the source only says whose data it is."""
    permissions: list[Gate] = [switch for switch in named if switch in CORE.permissions]
    if "+" in head:
        return named
    if about_sources:
        return [switch for switch in named if switch in SOURCES] or switches_meant(head)
    return permissions[:1] or named


def _to_change(switches: list[Gate], allow: bool, phone: Phone) -> list[Gate]:
    already = {source for source, connected in phone.sources.items() if connected == allow}
    return [switch for switch in switches if switch not in already]


def _pointed_at(head: str, kinds: tuple[Gate, ...], allow: bool, mentions: Mentions, phone: Phone) -> list[Gate]:
    groups = []
    for group in mentions.groups:
        fitting = [switch for switch in group if switch in kinds and not (allow and switch in mentions.settled)]
        if fitting := _to_change(fitting, allow, phone):
            groups.append(fitting)
    if not groups:
        return [
            switch
            for switch in mentions.passing
            if switch in kinds and switch in set(CORE.permissions) - mentions.settled
        ]
    if ordinal := _ORDINAL.search(head):
        pair = groups[-1] if len(groups[-1]) > 1 else [switch for group in groups[-2:] for switch in group]
        return pair[:1] if ordinal["first"] else pair[-1:]
    if not _SEVERAL.within(head):
        return groups[-1]
    if len(groups[-1]) > 1 and not _EVERY.within(head):
        return groups[-1]
    everything = list(dict.fromkeys(switch for group in groups for switch in group))
    return everything[-2:] if "both" in head else everything


def _described(head: str, device: str, allow: bool, mentions: Mentions, phone: Phone) -> list[Gate] | None:
    """The source that "your ring" or "the other watch" can only be."""
    several = device.endswith("s") or _SEVERAL.within(head)
    candidates = _to_change(list(phone.sources), allow, phone)
    if kind := next((kind for kind in _KINDS if kind in device), None):
        labelled = {source for source, label in phone.devices.items() if kind in label.lower()}
        candidates = [source for source in candidates if source in labelled or source in _KINDS[kind]]
        if not several:
            candidates = [source for source in candidates if source in labelled] or candidates
    spoken_of = _pointed_at(head, SOURCES, allow, mentions, phone)
    if kind:
        spoken_of = [switch for switch in spoken_of if switch in candidates or switch in _KINDS[kind]]
    if spoken_of and not _EVERY.within(head):
        return spoken_of
    if len(candidates) == 1 or (several and (_OTHER.within(head) or _SEVERAL.within(head))):
        return candidates or None
    return None
