"""Any spec gives a bot or one of our errors."""

from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import Any, Literal

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from arena import ArenaError, Bot, UsageError, load_bot
from bots.loading.arguments import convert, describe
from bots.loading.loader import Loader
from bots.loading.spec import LONGEST_LABEL, parse_spec
from engine.words import is_printable

fewer_examples = settings(max_examples=settings().max_examples // 4)

OPTIONS = {
    "random": ["seed"],
    "novice": ["lessons"],
    "casual": ["whims"],
    "heuristic": ["publish"],
    "mcts": ["sims", "ms", "playouts"],
    "ml": ["model"],
    "champion": ["sims", "ms", "model"],
}
Mood = Enum("Mood", "BOLD SHY")
KINDS = [int, float, bool, str, Path, Any, Mood, Literal["a", 2], int | None, float | str, list]

ODD = ["", " ", "nan", "inf", "1e999", "9" * 400, "9" * 5000, "1_0", "\u0663", "\0", "\ud800"]
WORDS = ["none", "on", "open", "Restricted", "random", "heuristic", "bold", "a,b", "a=b", "."]
ODD += ["~no-such-user/x"]
values = st.one_of(
    st.integers(-1, 300).map(str),
    st.floats(0, 1).map(str),
    st.sampled_from(WORDS),
    st.sampled_from(ODD),
    st.text(max_size=8),
)
words = st.text("abcxyz_019é", min_size=1, max_size=8)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """So that no spec can name a file with code in it."""
    monkeypatch.chdir(tmp_path)


@st.composite
def built_in_specs(draw):
    name = draw(st.sampled_from(list(OPTIONS)))
    keys = draw(st.lists(st.sampled_from(OPTIONS[name]), max_size=2, unique=True))
    keys += draw(st.sampled_from([[], [], [], [], ["sims"], ["no-such"], [""]]))
    label = draw(st.sampled_from(["", "", "Ada=", " Zoë  2 = "]))
    options = ",".join(f"{key}={draw(values)}" for key in keys)
    return f"{label}{draw(st.sampled_from([name, name.upper()]))}:{options}"


@given(st.text() | st.lists(st.sampled_from([*":=,/\\ ", "a", "b.py", *ODD])).map("".join))
@example("/ /")
def test_any_text_is_a_spec_with_a_printable_label_or_is_refused(text):
    with suppress(UsageError):
        spec = parse_spec(text)
        assert spec.source
        assert is_printable(spec.label)
        assert 0 < len(spec.label) <= LONGEST_LABEL


@fewer_examples
@given(words, words, st.dictionaries(words, st.text("ab1.,:/", max_size=6).map("{}z".format)))
def test_a_spec_reads_back_as_it_was_written(label, source, options):
    pairs = ", ".join(f"{key} = {value}" for key, value in options.items())
    spec = parse_spec(f" {label} = {source}:{pairs}")
    assert spec.label == label
    assert spec.source == source
    assert spec.options == options


@given(values, st.sampled_from(KINDS))
def test_an_option_is_converted_to_a_value_that_converts_to_itself_or_is_refused(text, kind):
    try:
        value = convert(text, kind)
    except ValueError:
        assert describe(kind)
    else:
        assert convert(value.name if isinstance(value, Mood) else str(value), kind) == value


@given(built_in_specs())
def test_a_built_in_bot_with_any_options_loads_or_is_refused(spec):
    try:
        bot = load_bot(spec)
    except ArenaError:
        return
    assert isinstance(bot, Bot)
    blueprint = Loader().resolve(spec)
    assert Loader().resolve(f"again={blueprint.spec}").identity == blueprint.identity


@fewer_examples
@given(st.lists(st.sampled_from(["~no-such-user", "a", "*", "[", *ODD]), min_size=1, max_size=3))
@example(["~no-such-user"])
@example(["~\0"])
@example(["9" * 400])
def test_a_file_that_is_not_there_is_refused_whatever_its_path(folders):
    path = "/".join(f"{folder}x" for folder in folders)
    for spec in (f"a={path}", f"a={path}/bot.py", f"a={path}.zip"):
        with pytest.raises(ArenaError):
            load_bot(spec)
