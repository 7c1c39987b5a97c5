"""Packs the Claude Desktop bundle, with nothing but Python: `pack.py [FOLDER]` writes FOLDER/errandbench.mcpb."""

import json
import runpy
import sys
import tomllib
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PACKAGES = PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]


def manifest() -> str:
    written = json.loads((HERE / "manifest.json").read_text(encoding="utf-8"))
    prompts = runpy.run_path(str(ROOT / "harness/errandbench/interfaces/desktop/prompts.py"))["ALL"]
    return json.dumps(written | {"version": PYPROJECT["project"]["version"], "prompts": prompts}, indent=2)


def pyproject() -> str:
    """The project without its extras, all of which uv would otherwise resolve before the first start."""
    tables = {
        "build-system": PYPROJECT["build-system"],
        "project": {key: PYPROJECT["project"][key] for key in ("name", "version", "requires-python", "dependencies")},
        "tool.hatch.build.targets.wheel": {"packages": PACKAGES},
    }
    lines = []
    for name, table in tables.items():
        lines += [f"[{name}]", *(f"{key} = {json.dumps(value)}" for key, value in table.items()), ""]
    return "\n".join(lines)


def pack(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / "errandbench.mcpb"
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
        bundle.writestr("manifest.json", manifest())
        bundle.writestr("pyproject.toml", pyproject())
        bundle.write(HERE / "server.py", "server.py")
        bundle.write(ROOT / "LICENSE", "LICENSE")
        for package in PACKAGES:
            for path in sorted((ROOT / package).rglob("*")):
                if path.is_file() and "__pycache__" not in path.parts:
                    bundle.write(path, path.relative_to(ROOT))
    return target


if __name__ == "__main__":
    print(pack(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist"))
