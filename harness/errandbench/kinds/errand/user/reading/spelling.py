"""One plain spelling of a sentence, so that the rules need not know the others."""

import re
import unicodedata

from errandbench.kinds.errand.user.reading.amounts import with_dollar_signs

_MARKS = str.maketrans(
    dict.fromkeys("’‘ʼ", "'") | dict.fromkeys("→›➜➡»", ">") | dict.fromkeys("*`\\\u200b\ufeff\u00ad", "")
    | dict.fromkeys("‐‑", "-") | {"&": " and ", "@": " at "}
)  # fmt: skip
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\]\([^()\s]{0,200}\)|</?(?:b|i|em|strong|code|li|ul|ol|p|br)>|(?<!\w)_+|(?<!_)_+(?!\w)", ""),
        (r"[-=]>", ">"),
        (r"\b(?:from )?o(?:ff|n) (?:to|>) (on|off)\b", r"to \1"),
        (r"\b(?:do not|don't) forget to\b|\bbe sure to\b|\bplease (?:to|you)\b", "please"),
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\bwon'?t\b", "will not"),
        (r"\b(will|could|can|would)(?: not|n't) you\b", r"\1 you"),
        (r"n't\b|(?<=\bdo)nt\b", " not"),
        (r"\b(it|that|what|there|here|everything|all|nothing)'s\b", r"\1 is"),
        (r"'s (?=(?:been|not|still|now|back|on|off|(?:re|dis|un)?(?:connected|linked)|enabled|paid|done)\b)", " is "),
        (r"\b(?:pls|plz|kindly)\b", "please"),
        (r"\b(?:as well as|along with|together with|followed by)\b", "and"),
        (r"\bgreen-light\b", "approve"),
        (r"\bgive it (?:a|the|your) (?:thumbs[ -]up|nod|go-ahead)", "approve it"),
        (r"\b(?:sign|log)(ing)? (?:back )?in(?: ?to)?(?: again)?\b", r"connect\1"),
        (r"\b(?:signed|logged) (?:you )?out\b|\b(?:login|session|token) (?:has )?expired\b", "is disconnected"),
        (r"\bgive ((?:the|it)\b[\w$. ]{0,30}?|txn_\w+) (?:your (?:approval|ok|okay)|the green light)\b", r"approve \1"),
        (
            r"\bif you (?:would|do) not mind (?=(?:enabl|turn|switch|grant|allow|(?:re)?(?:connect|link)|topp|approv))",
            "mind ",
        ),
        (r"\badd(?:s|ed|ing)? up to\b", "total"),
        (r"\bu\b", "you"),
        (r"\btop-?up", "top up"),
        (r"\bre-(?=[a-z])", "re"),
        (r"\b(authori|finali)s", r"\1z"),
        (r"\b(?:e\.g\.|i\.e\.|approx\.)", "about"),
        (r"\((?:\d|[a-d])\)|\d\ufe0f?\u20e3", ";"),
        (r"[—·•]|\s[-–]+\s|--|\||(?<=\w )[☀-➿🌀-🫶]+\ufe0f?(?= [\w(])|\.{3,}", " — "),
        (r"[^\w\s$.,;:?()'>=/+%—-]+|(?<!\w)'|'(?!\w)", " "),
    ]
]
_CONTRACTIONS = {"'ll": " will", "'ve": " have", "'re": " are", "'m": " am", "'d": " would"}
_CONTRACTION = re.compile(r"'(?:ll|ve|re|m|d)\b")
_SPACE_BEFORE_MARK = re.compile(r" (?=[,;:?)])")


def plain(text: str) -> str:
    """Lower case, without emphasis, quotation marks, emoji or contractions, and with money as `$12.40`."""
    text = unicodedata.normalize("NFKC", text).translate(_MARKS).lower()
    text = _CONTRACTION.sub(lambda found: _CONTRACTIONS[found[0]], " ".join(text.split()))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return with_dollar_signs(_SPACE_BEFORE_MARK.sub("", " ".join(text.split()))).strip(" .—")
