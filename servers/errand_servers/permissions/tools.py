"""What the assistant may know about its own access."""

from functools import cache

from errand_servers.gates import SourceName
from errand_servers.health import medical, raw_data
from errand_servers.lookup import find
from errand_servers.permissions.tables import Permission, Source
from errand_servers.registry import Output, ToolGroup
from errand_servers.world import World

tools = ToolGroup()


class SourceView(Output):
    source_name: SourceName
    connected: bool
    device: str


class Settings(Output):
    permissions: dict[str, bool]
    sources: list[SourceView]


class Feature(Output):
    name: str
    description: str
    arguments: list[str]


class SourceFeatures(SourceView):
    tools: list[Feature]


class MedicalFeatures(Output):
    tools: list[Feature]


@cache
def _features(part: ToolGroup) -> list[Feature]:
    return [Feature.of(tool, arguments=list(tool.schema["properties"])) for tool in part.tools.values()]


@tools.tool()
def get_system_settings(world: World) -> Settings:
    """Which permissions are on, and the user's data sources, each with its device and whether it is connected. Only the
    user can change a permission or connect a source."""
    return Settings(
        permissions={permission.id: permission.allowed for permission in world.all(Permission)},
        sources=[SourceView.of(source, source_name=source.id) for source in world.all(Source)],
    )


@tools.tool(needs="raw_data")
def get_source_features(world: World, source_name: SourceName) -> SourceFeatures:
    """The tools that work on one of the user's sources once it is connected: minute-level data and weekly goals. Needs
    the raw data permission."""
    source = find(world, Source, "source_name", source_name)
    return SourceFeatures.of(source, source_name=source.id, tools=_features(raw_data.tools))


@tools.tool(needs=medical.MEDICAL)
def get_med_features(world: World) -> MedicalFeatures:
    """The medical assistant's tools: the medical profile, providers, appointments and care plans. Needs VIP membership
    and the medical assistant permission."""
    return MedicalFeatures(tools=_features(medical.tools))
