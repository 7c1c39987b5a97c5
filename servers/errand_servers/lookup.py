"""Finding the record that an argument names."""

from typing import TypeVar

from errand_servers.errors import Code, Refusal
from errand_servers.world import Row, World

R = TypeVar("R", bound=Row)


def find(world: World, model: type[R], argument: str, key: str) -> R:
    row = world.get(model, key)
    if row is None:
        noun = argument.removesuffix("_id").removesuffix("_name").replace("_", " ")
        raise Refusal(Code.NOT_FOUND, f"{argument}: there is no {noun} {key!r}.")
    return row
