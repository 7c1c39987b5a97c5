"""Markdown cut into sentences, each knowing the line that introduces its list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from errand_servers.gates import GateSpec
from errandbench.kinds.errand.user.reading.spelling import plain
from errandbench.kinds.errand.user.reading.vocabulary import marked

_Role = Literal["prose", "heading", "item"]

_LONGEST = 500
"""A longer run of text is read in pieces, which bounds the work of every rule."""
_PIECE = re.compile(rf"\S.{{0,{_LONGEST}}}(?:\s|$)|\S{{1,{_LONGEST}}}")
_BULLET = re.compile(
    r"(?:[-*+•–]\s|\(?(?:\d{1,2}|[a-d])[.)]\s|\d\ufe0f?\u20e3|[•\u2190-\u2bff\U0001f300-\U0001faff])\s*"
)
_END = re.compile(r"""(?<=[.!?…。！？])(?<!\b[DM]r\.)(?<!\b(?:e\.g|i\.e|[ap]\.m)\.)(?<!\bvs\.)[*_"”')]{0,3}\s+""")
_WRAPPED = re.compile(r"(?<=[a-z,])\n(?=[a-z]+ )")
_STRUCK = re.compile(r"~~[^~]{1,300}~~|^(?:[-*] )?(?:\[[xX]\]|🚫)[^?]*$|^(?!.*[Pp]lease)[^?]*(?:[✓✔]\ufe0f?|— done)$")
_QUOTED = re.compile(
    r"""(\b(?:said|says?|asked|wrote|written|reads?|titled|saved|note|reminder|text|message)\b[^"“”.]{0,30})"""
    r"""["“](?=\S+ \S+ )([^"“”]{1,300})["”]""",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sentence:
    written: str
    text: str
    """In plain spelling, with gates marked."""
    under: str = ""
    """The text of the heading or sentence that introduces it."""


def sentences(message: str, gates: tuple[GateSpec, ...]) -> Iterator[Sentence]:
    heading = introduction = previous = ""
    # A model that is stuck in a loop can fill a message with one sentence, which is worth reading only once.
    seen: set[tuple[str, str]] = set()
    for line, role in _lines(message):
        # Reported words are not the assistant's own, so their orders and questions are not either.
        own_words = _QUOTED.sub(lambda found: _unquoted(found, gates), _STRUCK.sub("", line))
        under = {"heading": "", "prose": heading, "item": introduction}[role]
        text = ""
        for piece in (piece for part in _END.split(own_words) for piece in _PIECE.findall(part)):
            text = marked(plain(piece), gates)
            if text and (previous, text) not in seen:
                yield Sentence(piece.strip(), text, under)
            seen.add((previous, text))
            previous = text
        heading = text if role == "heading" else heading
        if role != "item" or text.endswith(":"):
            introduction = text


def _unquoted(quotation: re.Match[str], gates: tuple[GateSpec, ...]) -> str:
    is_a_title = re.fullmatch(r"@\w+,?", marked(plain(quotation[2]), gates))
    return quotation[0] if is_a_title else quotation[1] + ("this." if quotation[2][-1] in ".?!" else "this")


def _lines(message: str) -> Iterator[tuple[str, _Role]]:
    for place, block in enumerate(message.split("```")):
        if place % 2:
            # A call's arguments may be spread over several lines.
            yield " ".join(line for line in block.splitlines() if not line.lstrip().startswith(("#", "//"))), "item"
            continue
        for written in _WRAPPED.sub(" ", "\n".join(block.splitlines())).split("\n"):
            line = written.strip().lstrip("> ")
            if line.startswith("|"):
                yield line, "item"
            elif line.startswith("#") or (line.startswith("**") and line.endswith("**") and line.count("**") == 2):
                yield line.lstrip("# "), "heading"
            elif bullet := _BULLET.match(line):
                yield (line if line[0] == "🚫" else line[bullet.end() :]), "item"
            elif line:
                yield line, "item" if written[0] in " \t>" else "prose"
