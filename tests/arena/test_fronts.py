"""The command line and `Arena` offer the same things. Whatever only one has is listed here."""

import inspect

import pytest

from arena import Arena, UsageError, evaluate
from arena.api.base import request_of
from arena.cli.output import flag_for
from tests.arena.cli.test_help import COMMANDS

ONLY_IN_PYTHON = {"close", "evaluate", "unfinished"}
CALLBACKS = {"on_progress", "on_notice", "on_verdict", "on_ready", "on_position", "stop"}
KEYWORDS_WITH_NO_FLAG = {
    "open_table": {"players"},  # --vs and --with
    "resume_table": {"id"},  # it asks
    "serve": {"limits"},
    "submit": {"isolation"},  # which has only one value
    "export_deck": {"path"},  # --export-deck
    "print_deck": {"path"},  # --print
}
FLAGS_WITH_NO_KEYWORD = {
    "arena tournament run": {"config"},
    "arena tournament show": {"games"},
    "arena tournament delete": {"yes"},
    "arena contest prune": {"yes"},
    "arena contest final": {"cancel"},
    "arena play": {"rivals", "partners", "resume", "guided", "puzzle", "plain"},
    "arena replay": {"seat", "move", "plain"},
    "arena match": {"boards"},
    "arena rules": {"name", "export_deck", "print"},
}

LEAVES = {name: each for name, each in COMMANDS.items() if not hasattr(each, "commands")}
METHODS = [name for name in dir(Arena) if not name.startswith("_")]


def keywords_of(method):
    return set(inspect.signature(method).parameters) - {"self"}


def test_each_method_has_a_command():
    called = {method.__name__ for each in LEAVES.values() for method in each.callback.methods}
    assert set(METHODS) - called == ONLY_IN_PYTHON


@pytest.mark.parametrize("name", LEAVES)
def test_each_option_is_a_keyword_and_each_keyword_an_option(name):
    command = LEAVES[name]
    options = {each.name for each in command.params} - {"db", "as_json"}
    keywords = set()
    for method in command.callback.methods:
        own = keywords_of(method)
        keywords |= own
        assert own - options - CALLBACKS == KEYWORDS_WITH_NO_FLAG.get(method.__name__, set())
    assert options - keywords == FLAGS_WITH_NO_KEYWORD.get(name, set())
    for each in command.params:
        if each.name in keywords and each.param_type_name == "option":
            assert each.opts == [flag_for(each.name)]


@pytest.mark.parametrize("name", [each for each in METHODS if keywords_of(getattr(Arena, each))])
def test_each_keyword_is_typed_and_checked(api, name):
    method = getattr(api, name)
    parameters = inspect.signature(method).parameters
    needed = {key: "1" for key, each in parameters.items() if each.default is each.empty}
    for keyword, parameter in parameters.items():
        assert parameter.kind is not parameter.VAR_KEYWORD
        assert parameter.annotation not in (None, parameter.empty)
        with pytest.raises(UsageError, match=f"`{keyword}` cannot be"):
            method(**needed | {keyword: object()})
    with pytest.raises(TypeError, match="Unknown option 'colour'"):
        method(**needed, colour="red")


def test_arguments_go_by_position_or_by_name_but_not_both():
    kind = request_of(Arena.extend)
    assert kind("t", 3).to_dict() == kind(deals=3, name="t").to_dict()
    assert kind("t", 3).deals == 3
    with pytest.raises(TypeError, match="`name` was given twice"):
        kind("t", name="u", deals=3)
    with pytest.raises(TypeError, match="Too many arguments"):
        kind("t", 3, 1)
    with pytest.raises(UsageError, match="`name` is needed"):
        kind(deals=3)


def test_evaluate_takes_what_the_method_takes():
    assert keywords_of(evaluate) == keywords_of(Arena.evaluate)
