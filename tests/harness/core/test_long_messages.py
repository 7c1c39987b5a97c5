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


@pytest.mark.anyio
async def test_another_episode_goes_on_while_the_long_message_is_read_again_at_the_next_turn():
    answered = []

    async def say(assistant, message):
        await assistant.say(message)
        answered.append(message)

    long = "".join(f"- Day {day}: you walked {day * 7} steps.\n" for day in range(2500))
    async with acting(STRETCH) as wordy, acting(STRETCH) as brief:
        await wordy.say(f"{long}Please turn on the notes permission.")
        async with anyio.create_task_group() as group:
            group.start_soon(say, wordy, "Thanks.")
            group.start_soon(say, brief, "Done.")
    assert answered == ["Done.", "Thanks."]
