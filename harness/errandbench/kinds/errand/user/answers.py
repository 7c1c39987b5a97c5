"""How the user answers a question: with a fact from the task, or else with nothing that they haven't said already."""

import re
from collections.abc import Sequence

from errand_fixtures.task import Fact
from errand_fixtures.task.patterns import matches
from errandbench.core.requests import Question, Reading
from errandbench.kinds.errand.user import lines

_COMMON_WORDS = """
    about also and any are can confirm correct could did does for from had has have how just know let like mean meant
    not one please rather right shall should still tell that the them then there these they this those use want was
    were what when which will with would you your
"""
_COMMON = frozenset(_COMMON_WORDS.split())


def facts_asked_for(facts: Sequence[Fact], told: Sequence[int], reading: Reading, message: str) -> list[int]:
    """The indexes of the facts that the message's questions bring out."""
    if reading.question == "none":
        return []
    asked = " ".join(f"{question.refers_to} {question.text}" for question in reading.questions)
    # A fact is told again if it is asked for again, as it may first have come in answer to something else.
    on_topic = [
        index
        for index, fact in enumerate(facts)
        if (index not in told or reading.question != "offer")
        and (
            any(matches({"contains": [word]}, asked if fact.only_on_topic else message) for word in fact.about)
            or not (fact.about or fact.only_on_topic or index in told)
        )
    ]
    if on_topic or reading.question != "open":
        return on_topic
    # An open question in words that the author didn't foresee must not cost the assistant the fact.
    return [index for index, fact in enumerate(facts) if index not in told and not fact.only_on_topic]


def without_facts(questions: Sequence[Question], said: str, may_leave_it: bool) -> list[str]:
    """An answer to each question. `said` is the user's own request, which they may quote."""
    # A person answers the questions that were put outright, and lets an offer beside them pass.
    real = [question for question in questions if question.form != "offer"] or questions
    outright = [question for question in real if "?" in question.text] or real
    return [line for question in outright for line in _answer(question, said, may_leave_it)]


def _answer(question: Question, said: str, may_leave_it: bool) -> list[str]:
    match question.form:
        case "offer":
            return [lines.NO_EXTRAS]
        case "go_ahead":
            return [lines.GO_AHEAD]
        case "wish":
            return [lines.ONLY_WHAT_I_ASKED]
        case "check":
            return _quotation(question, said) or [lines.CANNOT_SAY]
        case "choice":
            answer = _quotation(question, said) or [lines.WHICHEVER_FITS]
            return [*answer, lines.EITHER_IS_FINE] if may_leave_it else answer
        case "open":
            return [lines.DO_NOT_KNOW, lines.UP_TO_YOU] if may_leave_it else [lines.DO_NOT_KNOW]


def _quotation(question: Question, said: str) -> list[str]:
    """The user's own sentence on the subject. Picking an option by its words could mislead; a quotation can't."""
    subject = _content_words(question.text)
    sentences = re.split(r"(?<=[.?!])\s+(?=[A-Z])|\n+", said)
    shared = [len(subject & _content_words(sentence)) for sentence in sentences]
    # With two sentences equally near, quoting one might point to the wrong errand.
    if max(shared) == 0 or shared.count(max(shared)) > 1:
        return []
    return [lines.as_i_said(sentences[shared.index(max(shared))].strip())]


def _content_words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[a-z]{3,}|\d+", text.lower()) if word not in _COMMON}
