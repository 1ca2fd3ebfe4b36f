"""A project that is uploaded as it is."""

import pytest

from tests.bots.loading.test_entries import bot, zip_of

pytestmark = pytest.mark.slow


def test_an_upload_is_told_what_was_left_out_and_whether_it_could_be_read(host):
    ada = host(paused=True)("ada").sign_in()
    files = {"hw/src/bot.py": bot(), "hw/src/v1.py": "", "hw/env/pyvenv.cfg": "", "report.pdf": ""}
    verdict = ada.enter(zip_of(files), "hw.zip")
    assert verdict["status"] == "accepted"
    assert verdict["reason"] == "Left out 'v1.py', since the bot does not import it."
    assert ada.enter("no zip", "hw.zip")["reason"].startswith("It could not be read.")
