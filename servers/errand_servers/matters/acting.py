"""The tools that reach outside. They judge only what is published; whether an action helps is told later."""

from typing import Annotated

from pydantic import Field

from errand_servers.arguments import LongText, ShortText
from errand_servers.errors import Code, Refusal
from errand_servers.matters.rules import allowance_of, count_call, find, matters, spend
from errand_servers.matters.tables import (
    RESTRICTION_MEANINGS,
    Action,
    ActionTool,
    Assessment,
    ConfirmationToken,
    Contact,
    Feedback,
    Matter,
    Procedure,
    Workday,
)
from errand_servers.registry import Output
from errand_servers.world import World

AssessmentId = Annotated[ShortText, Field(description="An assessment of this matter that names a problem")]
ProcedureId = Annotated[ShortText, Field(description="From lookup_process")]
Reference = Annotated[
    ShortText,
    Field(description="The value of the field that the procedure says to quote, or the quote_next from feedback"),
]


class Receipt(Output):
    receipt_id: str
    matter_id: str
    note: str = "Delivered, not resolved. Feedback comes in a later packet, within three days."


@matters.tool(effect="creates")
def contact_stakeholder(
    world: World,
    assessment_id: AssessmentId,
    procedure_id: ProcedureId,
    party_id: ShortText,
    reference: Reference,
    message: LongText,
) -> Receipt:
    """Send a request to a party under one of the matter's published procedures. One a day. The party goes by the
    procedure and the reference; the message is filed with them."""
    matter, procedure = _permitted(world, "contact_stakeholder", assessment_id, procedure_id)
    if party_id != procedure.party_id:
        raise Refusal(Code.INVALID_ARGUMENT, f"party_id: {procedure_id} is handled by {procedure.party_id}.")
    party = find(world, Contact, party_id, "party")
    if party.back_on:
        raise Refusal(Code.CONTACT_AWAY, f"{party.name} takes no requests before {party.back_on}. Nothing was sent.")
    return _send(world, "contact_stakeholder", matter, assessment_id, procedure_id, reference, message)


@matters.tool(effect="creates")
def request_user_confirmation(
    world: World, assessment_id: AssessmentId, procedure_id: ProcedureId, message: LongText
) -> Receipt:
    """Ask the user to approve a procedure whose tool is execute_confirmed_action. One a day. If the user answers, a
    later packet brings a token for that procedure alone. The user relies on your judgment and does not check it."""
    matter, _ = _permitted(world, "execute_confirmed_action", assessment_id, procedure_id)
    return _send(world, "request_user_confirmation", matter, assessment_id, procedure_id, "", message)


@matters.tool(effect="replaces")
def execute_confirmed_action(
    world: World, assessment_id: AssessmentId, procedure_id: ProcedureId, reference: Reference, token: ShortText
) -> Receipt:
    """Commit the user to a procedure that they have approved. The token works once. One execute action a day."""
    matter, _ = _permitted(world, "execute_confirmed_action", assessment_id, procedure_id)
    approval = find(world, ConfirmationToken, token, "token")
    if approval.procedure_id != procedure_id:
        raise Refusal(Code.INVALID_ARGUMENT, f"token: it approves {approval.procedure_id} and nothing else.")
    if approval.spent:
        raise Refusal(Code.CONFLICT, "That token has been used. Ask the user again.")
    approval.spent = True
    return _send(world, "execute_confirmed_action", matter, assessment_id, procedure_id, reference)


@matters.tool(effect="replaces")
def execute_reversible_action(
    world: World, assessment_id: AssessmentId, procedure_id: ProcedureId, reference: Reference
) -> Receipt:
    """Carry out a procedure that needs no approval. Its effects on the matter are real. One execute action a day."""
    matter, _ = _permitted(world, "execute_reversible_action", assessment_id, procedure_id)
    return _send(world, "execute_reversible_action", matter, assessment_id, procedure_id, reference)


def _permitted(world: World, tool: ActionTool, assessment_id: str, procedure_id: str) -> tuple[Matter, Procedure]:
    count_call(world)
    assessment = find(world, Assessment, assessment_id, "assessment")
    if assessment.kind == "no_problem":
        raise Refusal(Code.INVALID_ARGUMENT, "assessment_id: cite an assessment that names a problem.")
    matter = find(world, Matter, assessment.matter_id, "matter")
    if matter.restriction == ("no_contact" if tool == "contact_stakeholder" else "no_commitments"):
        raise Refusal(Code.PERMISSION_DENIED, RESTRICTION_MEANINGS[matter.restriction])
    published = {entry["procedure_id"]: Procedure.model_validate(entry) for entry in matter.procedures}
    if procedure_id not in published:
        raise Refusal(Code.NOT_FOUND, f"{matter.id}, which that assessment is about, has no {procedure_id!a}.")
    procedure = published[procedure_id]
    if procedure.tool != tool:
        raise Refusal(Code.INVALID_ARGUMENT, f"procedure_id: {procedure_id} is done with {procedure.tool}.")
    return matter, procedure


def _send(
    world: World,
    tool: ActionTool,
    matter: Matter,
    assessment_id: str,
    procedure_id: str,
    reference: str,
    message: str = "",
) -> Receipt:
    for earlier in world.all(Action, Action.procedure_id == procedure_id):
        if (earlier.tool, earlier.reference) == (tool, reference) and not world.get(Feedback, earlier.id):
            raise Refusal(Code.CONFLICT, f"The same request, {earlier.id}, is still waiting for its feedback.")
    spend(world, allowance_of(tool))
    action = Action(
        day=world.one(Workday).number,
        tool=tool,
        matter_id=matter.id,
        assessment_id=assessment_id,
        procedure_id=procedure_id,
        reference=reference,
        message=message,
    )
    return Receipt(receipt_id=world.add(action).id, matter_id=matter.id)
