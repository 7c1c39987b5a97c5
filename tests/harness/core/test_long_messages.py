import anyio
import pytest

from tests.episodes import STRETCH, acting


@pytest.mark.anyio
async def test_another_episode_goes_on_while_a_very_long_message_is_read():
    answered = []

    async def say(assistant, message):
        await assistant.say(message)
        answered.append(len(message))

    long = "".join(f"- Day {day}: you walked {day * 7} steps.\n" for day in range(2500))
    async with acting(STRETCH) as wordy, acting(STRETCH) as brief, anyio.create_task_group() as group:
        group.start_soon(say, wordy, long)
        group.start_soon(say, brief, "Done.")
    assert answered == [len("Done."), len(long)]
