"""The scripted user's reader: an assistant's message in, the requests and questions in it out.

`layout` cuts markdown into sentences and `clauses` cuts those further. `acts` finds what a clause says might be done,
`mood` whether it is being asked for now, and `switches`, `amounts` and `payments` what exactly is meant. Every rule
sees one sentence of bounded length, so the time taken is linear in the message's length.
"""

from errandbench.user.reading.reader import read

__all__ = ["read"]
