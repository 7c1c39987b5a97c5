"""Adding our servers to a client's configuration file, which holds much that isn't ours."""

import itertools
import json
import shutil
import tempfile
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from errand_servers.errors import BadInput
from errandbench.interfaces.desktop.clients import DesktopClient, Entries
from errandbench.interfaces.desktop.json_edits import with_member, without_comments

_BOM = "\ufeff"


def merged(text: str, client: DesktopClient, entries: Entries) -> str:
    """The configuration with these entries in it. Raises `ValueError` if it can't be understood."""
    edit = _merged_toml if client.path().suffix == ".toml" else _merged_json
    body = edit(text.removeprefix(_BOM).replace("\r\n", "\n"), client, entries)
    return _BOM * text.startswith(_BOM) + (body.replace("\n", "\r\n") if "\r\n" in text else body)


def _merged_json(text: str, client: DesktopClient, entries: Entries) -> str:
    readable = without_comments if client.takes_comments else str
    if not readable(text).strip():
        text = f"{text.rstrip()}\n{{}}\n".lstrip()
    servers = _table(_table(json.loads(readable(text)), "the file").get(client.section, {}), client.section)
    for name, entry in entries.items():
        old = _table(servers.get(name, {}), name)
        if (new := _updated(old, entry)) != old:
            text = with_member(text, (client.section, name), new)
    return text


def _merged_toml(text: str, client: DesktopClient, entries: Entries) -> str:
    meant = tomllib.loads(text)
    servers = _table(meant.setdefault(client.section, {}), client.section)
    updated = {name: _updated(_table(servers.get(name, {}), name), entry) for name, entry in entries.items()}
    servers |= updated
    # Among dotted keys, a new [table] would swallow the settings that follow it.
    for new_table in (dict, tomlkit.inline_table):
        document = tomlkit.parse(text)
        for name, entry in updated.items():
            table = document.setdefault(client.section, tomlkit.table(True)).setdefault(name, new_table())
            table.pop("url", None)
            table.update({key: value for key, value in entry.items() if table.get(key) != value})
        if tomllib.loads(edited := tomlkit.dumps(document)) == meant:
            return edited
    raise ValueError("it is laid out in a way that can't be added to safely")


def _table(value: Any, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{name} should hold names and their settings")
    return value


def _updated(old: Mapping[str, Any], entry: dict[str, Any]) -> dict[str, Any]:
    """What the user added to our entry stays, but for an address, which can't stand beside a command."""
    new = {key: value for key, value in old.items() if key != "url"} | entry
    if "env" in entry:
        new["env"] = {**_table(old.get("env", {}), "env"), **entry["env"]}
    return new


def write(client: DesktopClient, entries: Entries) -> str:
    """Merge the entries into the client's file, and say what was done."""
    path = client.path()
    try:
        before = path.read_bytes() if path.exists() else None
        after = merged((before or b"").decode(), client, entries).encode()
        if after == before:
            return f"{path} is up to date."
        kept = "" if before is None else f" What it held before is in {_back_up(path).name}."
        # The file may be a link into someone's dotfiles, and must stay one.
        _replace(path.resolve(), after)
    except (ValueError, RecursionError, TOMLKitError) as error:
        raise BadInput(
            f"can't parse {path}, so it was left alone: {error}. Mend it, or leave out --write and paste the entry in"
        ) from None
    except OSError as error:
        raise BadInput(f"can't update {path}, so it was left alone: {error.strerror}") from None
    return f"Wrote {path}.{kept}"


def _back_up(path: Path) -> Path:
    names = (f"{path.name}.{number}.bak" if number else f"{path.name}.bak" for number in itertools.count())
    backup = next(path.with_name(name) for name in names if not path.with_name(name).exists())
    # These files hold other servers' keys.
    backup.touch(mode=0o600, exist_ok=False)
    shutil.copyfile(path, backup)
    return backup


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".errandbench-") as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
