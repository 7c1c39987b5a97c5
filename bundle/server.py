"""The bundle's entry point: its two settings, as an `errandbench mcp` command."""

import sys
from pathlib import Path

from errandbench.interfaces.cli import main


def setting(position: int, default: str) -> str:
    """A host passes a setting that was never saved as nothing, or with its placeholder still in it."""
    value = sys.argv[position].strip() if position < len(sys.argv) else ""
    return value if value and "${" not in value else default


play = setting(1, "playground").lower()
folder = Path(setting(2, "~/errandbench")).expanduser()
run = [] if play == "playground" else ["--suite", play, "--out", str(folder / play)]
sys.argv[1:] = ["mcp", "--open", *run]
main()
