"""What each bot of the tutorial scores against `heuristic`, with the built-in bots barred."""

import re
import subprocess
import tempfile
from pathlib import Path

from benchmarks.figures import ARENA, ROOT
from benchmarks.strength import duel


def measure():
    page = (ROOT / "docs/tutorials/first-bot.md").read_text(encoding="utf-8")
    (tuned,) = re.findall(r"`(investor\.py:.*?)`", page)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [*ARENA, "bot", "new", "first.py"], cwd=folder, capture_output=True, check=True
        )
        files = dict(re.findall(r"(?ms)^```python\n# (\S+)\n(.*?)^```", page))
        for name, code in files.items():
            Path(folder, name).write_text(code, encoding="utf-8")
        for step, spec in enumerate(["first.py", *files, tuned], 1):
            bot = f"step-{step}={Path(folder, spec)}"
            target = 0.55 if spec == tuned else None
            deals = 200 if spec == "lookahead.py" else 2000
            yield duel(bot, "heuristic", deals, target, "--adjust-luck", "--no-builtins")
