"""Running the command line as a user does."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
ERRANDBENCH = [sys.executable, "-m", "errandbench"]
REMINDER = str(ROOT / "examples" / "reminder.yaml")


def errandbench(*arguments, status=0, env=None, cwd=ROOT, **options):
    command = [*ERRANDBENCH, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | (env or {}), cwd=cwd, **options)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def as_json(*arguments, **options):
    return json.loads(errandbench(*arguments, "--json", **options).stdout)
