"""The service named `chat`."""

from errand_servers.cards.tables import Card
from errand_servers.cards.tools import tools
from errand_servers.service import Service

chat = Service("chat")
chat.include(tools)
chat.table(Card, plantable=False, clearable=False, on_phone=False, harmless=True)
