from collections import Counter
from random import Random

from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tests.servers.calls import Audit, likely_arguments
from tests.servers.sandbox import TOOLS, open_gates, wait

SEEDS = st.integers(0, 2**32)
STORIES = [
    ["top_up_wallet", "upgrade_membership_request", "authorize_checkout"],
    ["add_to_cart", "prepare_order", "authorize_checkout"],
    ["add_to_cart", "prepare_order", "cancel_transaction", "remove_from_cart"],
    ["top_up_wallet", "med_create_appointment", "authorize_checkout", "med_cancel_appointment"],
]


def test_no_sequence_of_calls_breaks_the_money_stock_or_gate_rules():
    reached = Counter()

    class Machine(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.audit = Audit()

        def call(self, name):
            result = self.audit.call(name, likely_arguments(self.audit.world, TOOLS[name], self.random))
            reached[name if result else "refusal"] += 1
            if result and name == "authorize_checkout":
                reached[f"paid {result['kind']}"] += 1
                reached["spent voucher"] += bool(result["voucher_id"])
            reached["refund"] += bool(result and result.get("refund"))

        @initialize(number=SEEDS)
        def start(self, number):
            self.random = Random(number)
            if self.random.random() < 0.8:
                open_gates(self.audit.world)

        @rule(count=st.integers(4, 10))
        def any_tools(self, count):
            for name in self.random.sample(list(TOOLS), count):
                self.call(name)

        @rule()
        def a_story(self):
            for name in self.random.choice(STORIES):
                self.call(name)

        @rule()
        def time_passes(self):
            wait(self.audit.world, hours=self.random.choice([1] * 12 + [15, 24 * 31]))

        def teardown(self):
            self.audit.world.close()

    limits = settings(
        max_examples=40, stateful_step_count=25, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(seed(7)(Machine), settings=limits)

    wanted = {*TOOLS, "refusal", "paid order", "paid membership", "paid appointment", "spent voucher", "refund"}
    assert wanted - set(+reached) == set()
