"""Which rejections are left to a person, and which are the bot's own fault."""

from functools import partial

import pytest

from tests.bots.loading.test_entries import MEGABYTE, bot, in_folder
from tournaments.contest.reading import entry_at, is_unread, read_and_judge
from tournaments.schedule.entrants import Finding

NO_FILE = "FileNotFoundError: [Errno 2] No such file or directory: '{}'"


@pytest.mark.parametrize(
    ("reason", "other", "is_left_blank"),
    [
        (NO_FILE.format("model.pkl"), "model.py", False),
        (NO_FILE.format("model"), "model.py", False),
        (NO_FILE.format("model.pkl"), "data/Model (1).pkl", True),
        (NO_FILE.format("w.json"), "w.json.txt", True),
        ("ValueError: bot not found", "model.py", False),
        ("FileNotFoundError: w.txt not found.", "data/w.txt", True),
        ("No module named 'torch'", "torch model.pt", False),
        ("No module named 'model.layers'", "model/__init__.py", False),
        ("No module named 'helper'", "helper (1).py", True),
        ("No module named 'helper'", "lib/helper/a.py", True),
        ("AssertionError", "logs/best.npy", True),
        ("AssertionError", "tests/test_bot.py", False),
        ("bot.py failed to load: SyntaxError: invalid syntax", "logs/best.npy", False),
    ],
)
def test_a_mark_is_blank_only_if_what_the_bot_lacked_may_have_come_in(
    tmp_path, reason, other, is_left_blank
):
    folder = in_folder(tmp_path / "ada", {"bot.py": bot("import model\nopen(path)"), other: ""})
    read = partial(entry_at, folder, most_bytes=MEGABYTE)
    finding = read_and_judge(read, lambda path: Finding(None, reason))
    assert is_unread(finding.remark) == is_left_blank
