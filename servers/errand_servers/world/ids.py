"""Ids that say nothing about a record's age or purpose, yet are the same on every run."""

import zlib

_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz0"
_LENGTH = 6
_MASK = len(_ALPHABET) ** _LENGTH - 1


def opaque_id(prefix: str, number: int) -> str:
    """The prefix's `number`th id. Each step below is reversible, so no two numbers share one."""
    mixed = (number + zlib.crc32(prefix.encode())) & _MASK
    for multiplier in (0x2C1B3C6D, 0x297A2D39):
        mixed = (mixed * multiplier) & _MASK
        mixed ^= mixed >> 15
    return f"{prefix}_" + "".join(_ALPHABET[(mixed >> 5 * place) & 31] for place in range(_LENGTH))
