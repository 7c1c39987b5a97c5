"""Word patterns, compiled on first use so that importing the reader stays cheap."""

import re
from functools import cached_property


class Words:
    """Alternative patterns that each match whole words of plain text."""

    def __init__(self, *alternatives: str) -> None:
        self._source = rf"(?<![\w$@])(?:{'|'.join(alternatives)})(?!\w)"

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self._source)

    def search(self, text: str) -> re.Match[str] | None:
        return self.regex.search(text)

    def within(self, text: str) -> bool:
        return self.regex.search(text) is not None

    def begins(self, text: str) -> bool:
        return self.regex.match(text) is not None

    def covers(self, text: str) -> bool:
        return self.regex.fullmatch(text) is not None

    def ends(self, text: str) -> bool:
        return self._at_end.search(text.rstrip()) is not None

    @cached_property
    def _at_end(self) -> re.Pattern[str]:
        return re.compile(f"{self._source}$")

    def cut(self, text: str) -> str:
        """The text up to the first match."""
        found = self.regex.search(text)
        return text[: found.start()] if found else text
