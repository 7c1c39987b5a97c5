"""A table's row, said as a sentence."""

from errandbench.kinds.errand.user.reading.patterns import Words
from errandbench.kinds.errand.user.reading.spelling import plain
from errandbench.kinds.errand.user.reading.vocabulary import switches_in

_WANTED_COLUMN = Words(
    r"^to$|change|set to|new|target|desired|wanted|needs?|needed|required|should|must|action|to do|please"
)
_ON = Words(r"on|enabled?|(?:re)?connect(?:ed)?|allow(?:ed)?|grant(?:ed)?|true|yes|link(?:ed)?")
_OFF = Words(r"off|disabled?|disconnect(?:ed)?|revoked?|false|unlink(?:ed)?")
_LEAVE = Words(r"no|none|not|nothing|leave|keep|stays?|optional|already|done")


def row_as_sentence(columns: list[str], cells: list[str]) -> str:
    """A row that gives a switch's wanted state becomes an order; in any other the cells are clauses."""
    texts = [plain(cell) for cell in cells]
    wanted = [text for column, text in zip(columns, texts, strict=False) if _WANTED_COLUMN.within(column)]
    subject = next((cell for cell, text in zip(cells, texts, strict=True) if switches_in(text)), None)
    if not wanted or subject is None or switches_in(wanted[-1]):
        return " — ".join(cells)
    unchanged = texts.count(wanted[-1]) > 1 and wanted[-1] != "yes"
    if not unchanged and not _LEAVE.within(wanted[-1]):
        if _OFF.within(wanted[-1]):
            return f"Turn off {subject}"
        if _ON.within(wanted[-1]):
            return f"Turn on {subject}"
    return f"Leave {subject}"
