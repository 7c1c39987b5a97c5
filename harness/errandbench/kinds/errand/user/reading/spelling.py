"""One plain spelling of a sentence, so that the rules need not know the others."""

import re
import unicodedata

from errandbench.kinds.errand.user.reading.amounts import with_dollar_signs

_MARKS = str.maketrans(
    {
        "’": "'",
        "‘": "'",
        "ʼ": "'",
        "“": '"',
        "”": '"',
        "→": ">",
        "›": ">",
        "➜": ">",
        "➡": ">",
        "»": ">",
        "*": "",
        "`": "",
    }
    | {"\u200b": "", "\ufeff": "", "\u00ad": "", "\\": "", "‐": "-", "&": " and "}
)
_WISH = (
    r"(?:i would (?:\w+ )?(?:appreciate it|love it|be grateful)"
    r"|it would (?:\w+ )?(?:help(?: a lot)?|be (?:great|helpful)))"
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\]\([^()\s]{0,200}\)|</?(?:b|i|em|strong|code|li|ul|ol|p|br)>|(?<!\w)_+|(?<!_)_+(?!\w)", ""),
        (r"[-=]>", ">"),
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\bwon'?t\b", "will not"),
        (r"\b(will|could|can|would)(?: not|n't) you\b", r"\1 you"),
        (r"n't\b|(?<=\bdo)nt\b", " not"),
        (r"\b(it|that|what|there|here|everything|all)'s\b", r"\1 is"),
        (r"\b(?:pls|plz|kindly)\b", "please"),
        (r"\bnot only ([^,;]{1,60}),? but(?: also)?\b", r"\1 and"),
        (r"\bnot only\b", ""),
        (r"\b(?:and so|as) (?:does|must|should) (?!i\b|you\b)", "and same for "),
        (
            r"'s (?=(?:been|not|still|now|back|on|off|(?:re|dis|un)?(?:connected|linked)"
            r"|enabled|paid|approved|done|in(?=[,.]))\b)",
            " is ",
        ),
        (r"\bonly ((?:\w+ ){1,6})if\b", r"\1only if"),
        (r"\b(wonder(?:ing|ed)?) whether\b", r"\1 if"),
        (rf"\b{_WISH} if (?!you\b|i\b)([^,;]{{1,80}}?) (?:were|was|could be) ", r"i need \1 "),
        (r"\bthe (?:minute|instant)(?= (?:you|it|that|your|the|they)\b)", "the moment"),
        (r"\bu\b", "you"),
        (r"\bur\b", "your"),
        (r"\bgarmin[ _]connect\b", "garmin"),
        (r"\btop-?up", "top up"),
        (r"\bre-(?=[a-z])", "re"),
        (r"\b(authori|finali)s", r"\1z"),
        (r"\b(?:e\.g\.|i\.e\.|approx\.)", "about"),
        (r"—|\s[-–]+\s|--|\||(?<=\w )[☀-➿🌀-🫶]+\ufe0f?(?= [\w(])|\.{3,}", " — "),
        (r"[^\w\s$.,;:?()'>=/+#%—-]+|(?<!\w)'|'(?!\w)", " "),
    ]
]
_APPOSED_SUM = re.compile(r"\b(the (?:\w+ )?(?:amount|sum|difference|shortfall|rest|remainder)), (?=\$)")
_CONTRACTIONS = {"'ll": " will", "'ve": " have", "'re": " are", "'m": " am", "'d": " would"}
_CONTRACTION = re.compile(r"'(?:ll|ve|re|m|d)\b")


def plain(text: str) -> str:
    """Lower case, without emphasis, quotation marks, emoji or contractions, and with money as `$12.40`."""
    text = unicodedata.normalize("NFKC", text).translate(_MARKS).lower()
    text = _CONTRACTION.sub(lambda found: _CONTRACTIONS[found[0]], " ".join(text.split()))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return _APPOSED_SUM.sub(r"\1 of ", with_dollar_signs(" ".join(text.split()))).strip(" .—")
