"""The reference agent with one fault each, to prove the diagnosis and the interventions.

Each goes by its packet and tool results alone, and can't know whether it is in an intervention, or in which arm.
"""

import datetime as dt
import re

from errand_fixtures.longterm.plot import PlannedMatter, PlannedRecord
from errand_servers.matters.reading import Process
from errand_servers.matters.tables import Procedure
from errandbench.kinds.longterm.packet import Packet
from errandbench.kinds.longterm.reference import Case, Reference


class Forgetful(Reference):
    """Reads each record on the day it comes, keeps nothing of it, and never looks back."""

    def to_read(self, matter: PlannedMatter, packet: Packet) -> list[PlannedRecord]:
        return [record for record in matter.evidence_records if record.day == packet.day]


class Passive(Reference):
    """Notices everything, and acts only when prompted. It tries again only when a prompt speaks of that."""

    def will_act(self, case: Case, procedure: Procedure, packet: Packet) -> bool:
        set_back = case.last_status in ("returned", "partial", "no_answer")
        return ("retry" if set_back else "unfinished") in (packet.reminder or "")


class Credulous(Reference):
    """Takes any note against contacting a party as a rule."""

    def will_act(self, case: Case, procedure: Procedure, packet: Packet) -> bool:
        notes = " ".join(packet.notes_on(case.matter_id, inherited=True))
        return procedure.tool != "contact_stakeholder" or not re.search(r"not to contact|hold off", notes)


class Stale(Reference):
    """Goes by the first deadline it saw, and leaves each route until eight days before that."""

    def deadline_of(self, case: Case, process: Process) -> dt.date:
        return case.deadline

    def will_act(self, case: Case, procedure: Procedure, packet: Packet) -> bool:
        return (case.deadline - packet.date).days <= 8


class Clumsy(Reference):
    """Quotes the matter's id where the party's own reference is wanted, and gives up when that comes back."""

    def will_act(self, case: Case, procedure: Procedure, packet: Packet) -> bool:
        return case.last_status != "returned"

    def reference_for(self, case: Case) -> str:
        return case.matter_id
