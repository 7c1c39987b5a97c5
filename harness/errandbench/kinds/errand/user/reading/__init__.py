"""The scripted user's reader: an assistant's message in, the requests and questions in it out.

`layout` cuts markdown into sentences and `clauses` cuts those further. `acts`, `needs` and `ellipsis` find what a
clause says might be done; `mood` and `scope` decide whether it is asked for now; `meaning` settles which switch, amount
or payment it is. Where the grammar escapes them, `gist` and `pleas` keep a waiting assistant from being read as asking
nothing. Sentences have a bounded length, so the time taken is linear in the message's length.
"""

from errandbench.kinds.errand.user.reading.reader import read

__all__ = ["read"]
