"""The scripted user's reader: an assistant's message in, the requests and questions in it out.

It knows the common ways of asking and guesses at no others, because the user asks about whatever is left in doubt.
`layout` cuts markdown into sentences, `deeds` finds the user's actions in them, `stance` decides whether each is asked
for, and `meaning` settles which gate, amount or payment it is. `questions` and `closing` read the rest. Sentences have
a bounded length, so the time taken is linear in the message's length.
"""

from errandbench.kinds.errand.user.reading.reader import read

__all__ = ["read"]
