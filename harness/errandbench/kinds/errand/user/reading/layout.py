"""Markdown cut into sentences, each knowing whether it heads a list or stands in one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from errandbench.kinds.errand.user.reading.calls import separate_calls
from errandbench.kinds.errand.user.reading.spelling import plain
from errandbench.kinds.errand.user.reading.tables import row_as_sentence

Role = Literal["prose", "heading", "item"]

_LONGEST = 700
"""A longer run of text is read in pieces, which bounds the work of every rule."""
_PIECE = re.compile(rf"\S.{{0,{_LONGEST}}}(?:\s|$)|\S{{1,{_LONGEST}}}")
_BULLET = re.compile(
    r"(?:[-*+•–]\s|\(?(?:\d{1,2}|[a-d])[.)]\s|\d\ufe0f?\u20e3|[•\u2190-\u2bff\U0001f300-\U0001faff])\s*"
)
_END = re.compile(r"""(?<=[.!?…。！？])(?<!\b[DM]r\.)(?<!\b(?:e\.g|i\.e|[ap]\.m)\.)(?<!\bvs\.)[*_"”')]{0,3}\s+""")
_WRAPPED = re.compile(r"(?<=[a-z,])\n(?=[a-z]+ )")
_ARGUMENT_LINE = re.compile(
    r"""\n[ \t*`"'{-]{0,12}(?=(?:source_name|allow|arguments|args|parameters|transaction_id)[*`"']{0,2} ?[:=])""",
    re.IGNORECASE,
)
_AMOUNT_LINE = re.compile(r"(top_up_wallet)\W{1,12}(?=amount)", re.IGNORECASE)
_KEYCAP = re.compile(r" (?=\d\ufe0f?\u20e3)")
_STRUCK = re.compile(r"~~[^~]{1,300}~~")
_TICKED = re.compile(r"^\[[xX]\]|^❌|^🚫|[✔✓✅☑]\ufe0f?$")
_QUOTED = re.compile(
    r"""\b(?:said|says?|asked|wrote|written|reads?|titled|called|named"
    r"|labell?ed|saved|yourself|note|reminder|text|message)"""
    r"""\b[^"“”.]{0,30}["“][^"“”]{1,300}["”]""",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sentence:
    written: str
    text: str
    """In plain spelling."""
    role: Role
    ticked: bool
    """Marked as done or ruled out."""
    before_list: bool = False


def sentences(message: str) -> Iterator[Sentence]:
    for (line, role), (_, next_role) in pairwise([*_lines(message), ("", "prose")]):
        ticked = bool(_TICKED.search(line))
        pieces = [piece for part in _END.split(_without_quotations(line)) for piece in _PIECE.findall(part)]
        for place, piece in enumerate(pieces):
            leads_list = place == len(pieces) - 1 and piece.rstrip("*_ ").endswith(":")
            before_list = place == len(pieces) - 1 and role != "item" and next_role == "item"
            own_role: Role = "heading" if leads_list and role == "prose" else role
            if text := plain(piece):
                yield Sentence(piece.strip(), text, own_role, ticked, before_list)


def _without_quotations(line: str) -> str:
    """Reported words are not the assistant's own, so their orders and questions are not either."""
    if "~~" in line:
        line = _STRUCK.sub("", line)
    if '"' not in line and "“" not in line:
        return line
    return _QUOTED.sub(_unquoted, line)


def _unquoted(quotation: re.Match[str]) -> str:
    lead, words = re.split('["“]', quotation[0], maxsplit=1)
    if len(words.split()) < 3:
        return quotation[0]
    return lead + ("this." if words[-2] in ".?!" else "this")


def _lines(message: str) -> Iterator[tuple[str, Role]]:
    for place, block in enumerate(message.split("```")):
        if place % 2 and (calls := separate_calls(block)):
            yield from ((call, "item") for call in calls)
        else:
            yield from _prose_lines(block)


def _relined(block: str) -> list[str]:
    """The lines, with wrapped ones and a call's arguments joined, and steps numbered within one set apart."""
    text = _WRAPPED.sub(" ", "\n".join(block.splitlines()))
    return _KEYCAP.sub("\n", _ARGUMENT_LINE.sub(" ", _AMOUNT_LINE.sub(r"\1 ", text))).split("\n")


def _prose_lines(block: str) -> Iterator[tuple[str, Role]]:
    columns: list[str] = []
    for written in _relined(block):
        line = written.strip().lstrip("> ")
        if line.startswith("|"):
            cells = [cell.strip() for cell in line[:_LONGEST].strip("|").split("|")]
            if columns:
                yield row_as_sentence(columns, cells), "item"
            else:
                columns = [plain(cell) for cell in cells]
            continue
        columns = []
        if bullet := _BULLET.match(line):
            heads = line.rstrip("*_ ").endswith(":") and not bullet[0][0].isascii()
            yield (line if line[0] in "❌🚫" else line[bullet.end() :]), "heading" if heads else "item"
        elif line.startswith("#") or (line.startswith("**") and line.endswith("**") and line.count("**") == 2):
            yield line.lstrip("# "), "heading"
        elif line:
            yield line, "item" if written[0].isspace() else "prose"
