"""Nothing of an entry is unpacked, parsed or waited for without a bound."""

import io
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena import ArenaError
from bots.loading.bundle import USUAL_BYTES, freeze, thaw
from bots.loading.manifest import manifest_of
from tests.bots.isolation.entries import confined
from tests.command import bot_source

FIRST = bot_source("return view.moves[0]")
METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]


def zip_of(members, method):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def peak_megabytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()


def statuses(submission):
    return {entry.name: entry.status for entry in submission.entries}


@pytest.mark.parametrize("method", METHODS)
def test_a_zip_reads_alike_however_it_was_compressed(tmp_path, method):
    members = {"bot.py": FIRST.encode(), "empty": b"", "model": bytes(range(256)) * 999}
    (tmp_path / "ada.zip").write_bytes(zip_of(members, method))
    assert dict(thaw(freeze(tmp_path / "ada.zip"))) == members


@given(st.sampled_from(METHODS), st.integers(0, 10**6), st.binary(min_size=1, max_size=4))
def test_a_damaged_zip_is_refused_or_read_whole(tmp_path, method, place, damage):
    raw = zip_of({"bot.py": FIRST}, method)
    place %= len(raw)
    (tmp_path / "ada.zip").write_bytes(raw[:place] + damage + raw[place + len(damage) :])
    try:
        files = thaw(freeze(tmp_path / "ada.zip"))
    except ArenaError:
        return
    assert list(files.values()) == [FIRST.encode()]


def test_a_damaged_zip_stops_nobody_else(arena, api):
    raw = zip_of({"bot.py": FIRST}, zipfile.ZIP_LZMA)
    arena.bot("inbox/bob.py")
    (arena.folder / "inbox/ada.zip").write_bytes(raw[:50] + b"\xff" * 20 + raw[70:])
    assert statuses(api.submit("inbox", each=True)) == {"ada": "rejected", "bob": "accepted"}


@pytest.mark.parametrize("stage", ["read_code", "Checker"])
def test_a_fault_that_nobody_foresaw_stops_nobody_else(arena, api, monkeypatch, stage):
    from tournaments.contest import trial

    real, faults = getattr(trial, stage), [ZeroDivisionError("unforeseen")]

    def faulty(*arguments):
        if faults:
            raise faults.pop()
        return real(*arguments)

    monkeypatch.setattr(trial, stage, faulty)
    ada, bob = api.submit([arena.bot("ada.py"), arena.bot("bob.py")]).entries
    assert "could not be checked (ZeroDivisionError: unforeseen)" in ada.remark
    assert bob.status == "accepted"


def expanding_zip():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("bot.py", f"open('w')\n{FIRST}")
        with archive.open("w", "w") as member:
            for _ in range(12):
                member.write(bytes(10 << 20))
    return file.getvalue()


def zip_of_many_names():
    one = zip_of({".hidden": ""}, zipfile.ZIP_STORED)
    start, end = one.index(b"PK\x01\x02"), one.index(b"PK\x05\x06")
    names = one[start:end] * 300_000
    return one[:start] + names + one[end : end + 12] + len(names).to_bytes(4, "little") + one[-6:]


@pytest.mark.parametrize("make", [expanding_zip, zip_of_many_names])
def test_a_zip_that_expands_is_refused_in_bounded_memory(tmp_path, make):
    (tmp_path / "ada.zip").write_bytes(make())

    def refuse():
        with pytest.raises(ArenaError, match="past the limit"):
            freeze(tmp_path / "ada.zip", USUAL_BYTES)

    assert peak_megabytes(refuse) < 70


def test_a_folder_nested_past_reason_is_left_out(arena):
    arena.bot("ada/bot.py")
    (arena.folder / "ada").joinpath(*"a" * 150).mkdir(parents=True)
    arena.write("ada/" + "a/" * 150 + "x", "")
    assert list(thaw(freeze(arena.folder / "ada"))) == ["bot.py"]


@confined
def test_a_huge_module_is_parsed_only_within_the_entrys_own_limit(arena, api):
    arena.write("ada/table.py", "# For my Bot\nTABLE = [" + "1," * 1_500_000 + "]")
    arena.write("ada/agent.py", "import table\n" + FIRST)
    assert peak_megabytes(lambda: freeze(arena.folder / "ada")) < 40
    (verdict,) = api.submit("ada", memory=128).entries
    assert "ran out of memory, with 128 MB allowed" in verdict.remark


@pytest.mark.parametrize(
    "helper",
    [
        'USAGE = """\nclass Example(Bot):\n"""',
        "# class Old(Bot):",
        "class NotABot:\n    pass",
        "class HelpsBot(object):\n    pass",
        "def make():\n    class Inner(Bot): pass",
        "QUOTE = '\\'' ; TEXT = '''\nclass Example(Bot):\n'''",
    ],
)
@pytest.mark.parametrize(
    "main",
    [FIRST, "\ufeffclass A(arena.Bot): pass", '\'"""\'\rclass A(\r Mixin,\r LlmBot,  # why\r):'],
)
def test_the_main_file_is_the_one_with_a_bot_class(helper, main):
    assert manifest_of({"a.py": helper.encode(), "b.py": main.encode()}).file == "b.py"


def test_a_check_has_a_deadline_which_is_no_fault_of_the_bots(arena, api):
    path = arena.bot("slow.py", "import time\ntime.sleep(0.3)\nreturn view.moves[0]")
    (verdict,) = api.submit(path, check_time=0.5).entries
    assert verdict.status == "accepted"
    assert "its check ended after 0 whole games" in verdict.remark
    assert "raise --check-time" in arena("bot", "check", path, "--check-time", 0.5).stdout


REMEMBERS = (
    "Mine.seen = getattr(Mine, 'seen', 0) + 1\nreturn view.moves[Mine.seen % len(view.moves)]"
)


def test_a_bot_that_keeps_memory_between_games_is_told_so(arena, api):
    path = arena.bot("remembers.py", REMEMBERS)
    assert "keeps memory between games" in api.submit(path, seed=1).entries[0].remark
    report = api.check(path, deals=1, seed=1, set={"turn_cap": 5})
    assert report.keeps_memory
    assert report.repeatable is False
    loose = arena.bot("loose.py", "import random\nreturn random.choice(view.moves)")
    assert "differently from the same seed" in api.submit(loose).entries[0].remark


def test_large_entries_play_in_every_worker_and_stay_in_the_database_when_it_is_read(arena, api):
    for name in ("ada", "bob"):
        arena.bot(
            f"{name}/bot.py", f"assert open('model').read(3) == {name!r}\nreturn view.moves[0]"
        )
        arena.write(f"{name}/model", name * 3_000_000)
    result = api.run_tournament(["ada/", "bob/"], deals=5, workers=2, name="t")
    assert [row.forfeits for row in result.standings] == [0, 0]
    for command in (["tournament", "list"], ["tournament", "show", "t"], ["replay", 1, "--json"]):
        arena(*command)  # for its imports
        assert peak_megabytes(lambda command=command: arena(*command)) < 5
