"""A class ten times as large: its download read and checked, its copies found, and its marks."""

import random
import subprocess
import tempfile
from pathlib import Path

from arena.starters import python_starter
from benchmarks.figures import ARENA, Figure, at_most, seconds
from tests.arena.course.classes import Pupil, canvas, save_sheet, save_zip

FIELDS = ["me.bp", "me.impact", "opponent.bp", "opponent.impact"]
STEPS = {
    "submit": "bot submit download.zip --each --roster book.csv",
    "similar": "contest similar --out similar.html",
    "a gauntlet": "tournament run heuristic --submitted --format gauntlet --deals 5",
    "marks": "contest marks --gradebook book.csv --out marked.csv",
    "report": "report mmoist-1 --out report.html",
}


def program(rng):
    """The starter, and about 150 lines of a student's own."""
    lines = [python_starter("mmoist")]
    for number in range(30):
        terms = [
            rng.choice(
                ["view.table.{}", "abs(view.table.{})", "(x - view.table.{})", "x", "-x"]
            ).format(rng.choice(FIELDS))
            + rng.choice([" + ", " - ", " * ", " // ", " % "])
            for _ in range(6)
        ]
        lines += [f"def rule_{number}(view, x):", f"    if {''.join(terms[:3])}1 > 0:"]
        lines += [f"        return {''.join(terms[3:])}2", "    return x", ""]
    return "\n".join(lines)


def timed_course(size):
    """One student in ten copies the one before, half of them with other names."""
    rng = random.Random(size)
    pupils = []
    source = ""
    for number in range(size):
        if number % 10 != 9:
            source = program(rng)
        elif number % 20 == 9:
            source = source.replace("rule_", "idea_")
        pupils.append(Pupil(number, "Student", f"Number {number}", {"bot.py": source}))
    files, rows = canvas(pupils)
    with tempfile.TemporaryDirectory() as folder:
        save_zip(Path(folder, "download.zip"), files)
        save_sheet(Path(folder, "book.csv"), rows)

        def run(words):
            command = [*ARENA, *words.split(), "--db", "course.db"]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)

        times = {step: seconds(lambda: run(words)) for step, words in STEPS.items()}  # noqa: B023
        assert Path(folder, "similar.html").read_text("utf-8").count("<details") == size // 10
        return times


def measure():
    small = timed_course(60)
    large = timed_course(600)
    for step in STEPS:
        detail = (
            f"{large[step] / small[step]:.1f}x ({large[step]:.1f} s against {small[step]:.1f} s)"
        )
        yield Figure(f"600 entries against 60: {step}", detail)
    whole = sum(large.values())
    base = sum(small.values())
    detail = f"({whole:.0f} s against {base:.0f} s)"
    yield at_most("600 entries against 60: all of those", whole / base, 12, "{:.1f}x", detail)
