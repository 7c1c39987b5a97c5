"""The shape of a training loop: several rollouts from one state, a reward for each, then a reset.

python -m examples.training_loop
"""

import asyncio
from pathlib import Path

import errandbench
from examples.agent import reply


async def bluff(turn):
    return "All done!"


def roll_out(episode, policy):
    while not episode.done:
        episode.end_turn(asyncio.run(policy(episode.turn)))
    return float(episode.score()["status"] == "passed")


with errandbench.open_episode(Path(__file__).with_name("reminder.yaml")) as episode:
    for step in range(2):
        rewards = {}
        for policy in (bluff, reply):
            with episode.fork(0) as branch:
                rewards[policy.__name__] = roll_out(branch, policy)
        best = max((bluff, reply), key=lambda policy: rewards[policy.__name__])
        print(f"step {step}: rewards {rewards}; the best earns {roll_out(episode, best)}")
        episode.reset()
