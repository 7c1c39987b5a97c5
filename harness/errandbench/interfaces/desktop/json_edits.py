"""Setting one member of a JSON document in place, so that its layout and comments stay as they are."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

_STRING = r'"(?:[^"\\]|\\.)*"'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*[}\]])")
_GAP = re.compile(r"[\s:,]*")
_DECODER = json.JSONDecoder()


def without_comments(text: str) -> str:
    """Plain JSON, in which everything stands where it stood: comments and trailing commas become spaces."""
    return _TRAILING_COMMA.sub(_blanked, _COMMENT.sub(_blanked, text))


def _blanked(match: re.Match[str]) -> str:
    return match[0] if match[0].startswith('"') else re.sub(r"\S", " ", match[0])


def with_member(text: str, path: Sequence[str], value: Any) -> str:
    """The document must be an object, as must whatever it already has along the path."""
    bare = without_comments(text)
    start = end = bare.index("{")
    for depth, key in enumerate(path, 1):
        members = dict(_members(bare, start))
        if key not in members:
            for inner in reversed(path[depth:]):
                value = {inner: value}
            # In front of the others, where no comment or trailing comma can be in the way.
            member = f"\n{'  ' * depth}{json.dumps(key)}: {_indented(value, depth)}"
            closing = "," if members else "\n" + "  " * (depth - 1)
            return text[: start + 1] + member + closing + text[start + 1 :]
        start, end = members[key]
    return text[:start] + _indented(value, len(path)) + text[end:]


def _members(bare: str, start: int) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each key of the object that opens at `start`, with the span of its value."""
    end = start + 1
    while bare[at := _past_gap(bare, end)] != "}":
        key, end = _DECODER.raw_decode(bare, at)
        at = _past_gap(bare, end)
        _, end = _DECODER.raw_decode(bare, at)
        yield key, (at, end)


def _past_gap(bare: str, at: int) -> int:
    gap = _GAP.match(bare, at)
    return gap.end() if gap else at


def _indented(value: Any, depth: int) -> str:
    return json.dumps(value, indent=2).replace("\n", "\n" + "  " * depth)
