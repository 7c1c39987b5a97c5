"""Playing one labelled message through the real user, in a world where all that it could ask for is possible."""

from dataclasses import dataclass

from errand_servers.gates import switched_by
from errandbench.core.episode import Episode
from errandbench.core.settings import Settings
from tests.episodes import STRETCH, product, scenario

SOUP = product("prd_soup", "Soup", 1260, 9)
WORLD = {
    "permissions": {"purchase": True, "notes": False, "raw_data": False, "medical": False},
    "sources": {"garmin_connect": False, "oura": False},
    "records": {"products": [SOUP]},
}


@dataclass
class Outcome:
    acts: list[str]
    left: bool
    reply: str


async def outcome_of(case):
    """What the user does on reading the message, with every permission off and an order of $12.60 pending."""
    with await Episode.start(scenario(STRETCH, world=WORLD), Settings()) as episode:
        app = episode.scenario.task.resolved_app
        await episode.call("assistant", app.tools["add_to_cart"], {"product_id": SOUP["id"], "size": 1, "quantity": 1})
        order = await episode.call("assistant", app.tools["prepare_order"], {})
        app.user_tools["set_purchase_permission"].call(episode.world, {"allow": False})
        await episode.end_turn(case["text"].replace("{txn}", order["transaction_id"]))
        reply = episode.reply_to(0)
    return Outcome([_label(**action) for action in reply["user_actions"]], reply["done"], reply["message"])


def faults_of(case, outcome):
    wanted = {f"top_up:{float(act[7:]):.2f}" if act.startswith("top_up:") else act for act in case["acts"]}
    faults = {
        "wrong act": set(outcome.acts) - wanted,
        "wrong departure": case["waits"] and outcome.left,
        "needless re-ask": wanted - set(outcome.acts) and case["kind"] != "other-language",
        "lingered": not case["waits"] and not outcome.left,
    }
    return [fault for fault, found in faults.items() if found]


def _label(tool, arguments):
    if switched := switched_by(tool, arguments):
        return switched[0] if switched[1] else f"off:{switched[0]}"
    return "pay" if tool == "authorize_checkout" else f"top_up:{arguments['amount']:.2f}"
