"""`arena balance`, as a designer uses it."""

import json
import re
import shutil
import signal

import pytest

NEVER_IN_LITERAL = {
    *("Postdoc", "Staff scientist", "Big Grant I", "Big Grant II", "Real job offer"),
    *("Fabricate results", "Lab explosion", "Illness", "Distract", "Angry referee", "Cite me!"),
}
NAMESAKES = "physics staff", "Postdoc"
HOSTILE = "<img src onerror>[red]{{7*7}}"


def found(result):
    return {each["topic"]: each["cards"] for each in result["findings"]}


def cards(result, version=0):
    return {each["card"]: each for each in result["versions"][version]["bots"][0]["cards"]}


def intervals(value):
    if isinstance(value, dict) and "low" in value:
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from intervals(item)


def own_deck(arena, more):
    arena("rules", "mmoist", "--export-deck", "mine.toml")
    path = arena.folder / "mine.toml"
    path.write_text(path.read_text("utf-8") + more, "utf-8")
    return path


def action(name, terms):
    return f'\n[[action]]\nname = "{name}"\nkind = "grant"\nap = 0\ncopies = 6\n{terms}\n'


def test_it_finds_the_cards_that_the_literal_rules_never_allow(arena):
    result = arena.json("balance", "--preset", "literal", "--deals", 400)
    assert set(found(result)["never playable"]) == NEVER_IN_LITERAL
    assert "first-player handicap" in found(result)


@pytest.mark.slow
def test_it_finds_the_weak_lab_explosion_and_accounts_for_every_game(arena):
    result = arena.json("balance", "--deals", 1000)
    assert found(result)["rarely worth playing"] == ["Lab explosion"]
    assert "never playable" not in found(result)
    (survey,) = result["versions"][0]["bots"]
    assert sum(each["kind"] != "field" for each in survey["cards"]) == 22
    assert 12 < survey["length"]["value"] < 15
    for parts in survey["breakdowns"].values():
        assert sum(each["share"]["value"] for each in parts) == pytest.approx(1, abs=1e-5)
    papers, *_ = survey["breakdowns"]["points"]
    assert papers["part"] == "papers"
    assert round(papers["share"]["value"], 1) == 0.8
    assert all(each["played"]["value"] <= each["playable"]["value"] for each in survey["cards"])
    assert all(e["low"] <= e["value"] <= e["high"] != e["low"] for e in intervals(result))


@pytest.mark.slow
def test_it_finds_the_idle_ideas_and_the_unequal_objectives(arena):
    result = arena.json("balance", "--game", "open-science", "--deals", 400)
    assert [name[:2] for name in found(result)["required by nothing"]] == ["M6", "D5"]
    assert found(result)["unequal objectives"] == ["Master's Student", "Teaching Fellow"]
    tables = [(each["players"], each["games"]) for each in result["player_counts"]]
    assert tables == [(1, 100), (2, 100), (3, 400), (4, 100), (5, 100), (6, 100)]
    assert len(result["versions"][0]["bots"][0]["roles"]) == 9
    event = cards(result)["E16 Retraction Notice"]
    # It is not played, and so few games are lost that nothing can be said about winning.
    assert event["played"] is None
    assert event["win_effect"] is None
    assert bool(event["margin_effect"]) is True


@pytest.mark.slow
def test_an_effect_comes_from_drawing_a_card_and_not_from_who_can_play_it(arena):
    """Only a lab that is winning anyway can take a victory lap, which does next to nothing."""
    deck = own_deck(
        arena,
        action("Victory lap", "bp = 0\nneeds_staff = 7\neffects = { gain_bp = 1 }")
        + action("Dud", "bp = 99\neffects = { gain_bp = 1 }")
        + action("Jackpot", "bp = 0\neffects = { gain_if = 8 }"),
    )
    result = arena.json("balance", "--deck", deck, "--deals", 1500)
    lap, dud, jackpot = (cards(result)[name] for name in ("Victory lap", "Dud", "Jackpot"))
    assert lap["played"]["value"] > 0.02
    assert lap["margin_effect"]["high"] < 0
    assert dud["win_effect"]["low"] < lap["win_effect"]["value"] < dud["win_effect"]["high"]
    assert jackpot["win_effect"]["low"] > 0.1
    assert found(result)["best to draw"][0] == "Jackpot"
    assert found(result)["never playable"] == ["Dud"]


@pytest.mark.parametrize("game", ["mmoist", "open-science"])
def test_a_deck_compared_with_itself_shows_no_difference(arena, game):
    arena("rules", game, "--export-deck", "copy.toml")
    words = "--game", game, "--against", "copy.toml", "--bot", "casual", "--deals", 40
    result = arena.json("balance", *words)
    assert result["findings"][0]["topic"] == "no difference"
    assert {(each["change"]["value"], each["is_clear"]) for each in result["changes"]} == {
        (0, False)
    }


def test_a_card_is_not_mistaken_for_a_rank_or_a_field_of_its_name(arena):
    twins = [action(name, "bp = 1\neffects = { gain_bp = 1 }") for name in NAMESAKES]
    deck = own_deck(arena, "".join(twins))
    result = arena.json("balance", "--deck", deck, "--against", deck, "--deals", 60)
    assert len(cards(result)) == len(result["versions"][0]["bots"][0]["cards"])
    assert {each["change"]["value"] for each in result["changes"]} == {0}


def test_versions_go_by_their_decks_whole_names(arena):
    deck = own_deck(arena, action("Windfall", "bp = 1\neffects = { gain_bp = 1 }"))
    shutil.copy(deck, arena.folder / "mine, old.toml")
    shutil.copy(deck, arena.folder / "mine, new.toml")
    words = "--deck", "mine, new.toml", "--against", "mine, old.toml", "--deals", 10
    labels = [each["version"] for each in arena.json("balance", *words)["versions"]]
    assert labels == ["deck mine, old.toml", "deck mine, new.toml"]


@pytest.mark.slow
def test_a_comparison_finds_what_changed_and_whether_skill_still_pays(arena):
    bots = "--bot", "heuristic", "--bot", "random"
    result = arena.json("balance", "--against", "literal", *bots, "--deals", 100)
    assert [each["version"] for each in result["versions"]] == ["literal", "standard"]
    changes = {(each["figure"], each["of"]): each for each in result["changes"]}
    assert changes["played", "Postdoc"]["change"]["low"] > 0.7
    assert changes["length", "heuristic"]["is_clear"]
    assert all(each["skill"][0]["edge"]["high"] < 0.1 for each in result["versions"])
    assert {"difference", "skill pays", "never playable"} <= found(result).keys()


@pytest.mark.slow
def test_a_sweep_shows_each_value_and_gives_the_same_at_any_worker_count(arena):
    words = "balance", "--sweep", "Ceiling=5,8,12", "--deals", 150, "--seed", 1
    result = arena.json(*words, "--workers", 1)
    assert result == arena.json(*words, "--workers", 3)
    assert [each["options"]["ceiling"] for each in result["versions"]] == [5, 8, 12]
    played = [cards(result, n)["Staff scientist"]["played"]["value"] for n in range(3)]
    assert played[0] + 0.2 < played[2]
    screen = arena(*words).stdout
    assert screen.index("Findings") < screen.index("ceiling=8") < screen.index("●")
    assert max(map(len, screen.splitlines())) <= 80


def test_a_card_in_one_version_only_is_named_with_its_figures(arena):
    deck = own_deck(arena, action("Jackpot", "bp = 0\neffects = { gain_if = 8 }"))
    result = arena.json("balance", "--deck", deck, "--against", "standard", "--deals", 100)
    (only,) = [each for each in result["findings"] if each["topic"] == "only in one version"]
    assert only["text"].startswith("Only in deck mine.toml: Jackpot (played ")


def test_findings_say_whose_they_are_and_a_few_deals_support_none(arena):
    bots = "--bot", "random", "--bot", "heuristic"
    result = arena.json("balance", "--game", "open-science", *bots, "--deals", 8)
    assert "player count" not in found(result)
    (unseen,) = [each["text"] for each in result["findings"] if each["topic"] == "unused ending"]
    assert unseen.startswith("With random: ")


def test_a_game_that_is_mostly_drawn_is_not_called_fair(arena):
    topics = found(arena.json("balance", "--set", "turn_cap=1", "--deals", 100))
    assert "often drawn" in topics
    assert "fair start" not in topics


def test_a_bot_of_ones_own_can_play_unless_it_forfeits(arena):
    assert arena.json("balance", "--bot", arena.bot("dull.py"), "--deals", 4)["games"] == 4
    rude = arena.bot("rude.py", "raise KeyError('oops')")
    assert "'rude' raised KeyError" in arena.refuses("balance", "--bot", rude, status=1)


def test_a_bot_is_tried_only_at_the_tables_that_it_can_play(arena):
    done = arena("balance", "--game", "open-science", "--bot", "ml", "--deals", 8)
    assert "ml cannot play at a table of 1 or 6" in done.stdout


@pytest.mark.slow
def test_ctrl_c_shows_what_was_played(arena):
    run = arena.start("balance", "--deals", 200_000, "--json")
    while "a second" not in run.stderr.readline():
        pass
    run.send_signal(signal.SIGINT)
    result = json.loads(run.communicate(timeout=60)[0])
    assert run.returncode == 130
    assert 2 <= result["deals"] < 200_000


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--against", "litteral"], "Did you mean 'literal'?"),
        (["--sweep", "ceiling"], "KEY=A,B"),
        (["--sweep", "cieling=5,8"], "Did you mean 'ceiling'?"),
        (["--sweep", "ceiling=5,1"], "must be 2 to"),
        (["--sweep", "ceiling=5,5"], "2 to 12 different values"),
        (["--sweep", "ceiling=5,8", "--against", "literal"], "not both"),
        (["--sweep", "ceiling=5,8", "--set", "Ceiling=9"], "--set or to --sweep"),
        (["--deals", 1], "at least 2 deals"),
        (["--deals", 10**30], "limit of 500,000 games"),
        (["--bot", "heuristic", "--bot", "again=heuristic"], "Name each once"),
        (["--bot", "llm:model=m,base_url=http://127.0.0.1:9/v1"], "language model"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_call_is_refused_before_any_game(arena, words, cause):
    assert cause in arena.refuses("balance", *words)


def test_names_stay_text_and_the_page_never_replaces_the_deck(arena):
    deck = own_deck(arena, action(HOSTILE, "bp = 99\neffects = { gain_bp = 1 }"))
    assert "no folder" in arena.refuses("balance", "--out", "absent/page.html", status=1)
    assert "is an input" in arena.refuses("balance", "--deck", deck, "--out", deck)
    done = arena(
        "balance", "--deck", deck, "--deals", 60, "--out", "page.html", env={"COLUMNS": "200"}
    )
    assert HOSTILE in done.stdout
    page = (arena.folder / "page.html").read_text("utf-8")
    assert "&lt;img src onerror&gt;[red]{{7*7}}" in page
    assert "<img" not in page


@pytest.mark.parametrize("words", [[], ["--preset", "desperate", "--against", "tight"]], ids=str)
def test_percentages_on_a_page_share_one_scale(arena, words):
    arena("balance", "--game", "open-science", *words, "--deals", 60, "--out", "p.html")
    page = (arena.folder / "p.html").read_text("utf-8")
    drawn = re.findall(
        r'([\d.]+)% ±[\d.]+</td>\s*<td class="spans">.*?<circle cx="([\d.]+)%"', page, re.S
    )
    assert len({said for said, _ in drawn}) >= 4
    for said, place in drawn:
        assert float(place) == pytest.approx(float(said), abs=0.5)


@pytest.mark.external
@pytest.mark.parametrize(
    "words",
    [["--game", "open-science", "--sweep", "target=5,7"], ["--game", "open-science"], []],
    ids=str,
)
def test_the_page_fits_a_phone_and_needs_no_network(arena, browser, words):
    result = arena.json("balance", *words, "--deals", 60, "--out", "p.html")
    requests = []
    page = browser.new_page(viewport={"width": 360, "height": 700})
    page.on("request", lambda request: requests.append(request.url))
    page.goto((arena.folder / "p.html").as_uri())
    shown = [each.strip() for each in page.locator("#findings li").all_text_contents()]
    assert shown == [each["text"] for each in result["findings"]]
    assert page.locator(".spans circle").count() >= 6
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    hidden = "tables => tables.map(table => table.scrollWidth - table.clientWidth)"
    page.eval_on_selector_all("details", "all => all.forEach(each => { each.open = true })")
    assert set(page.eval_on_selector_all(".wide", hidden)) == {0}
    assert len(requests) == 1


def test_a_comparison_shows_the_cards_that_changed(arena):
    deck = own_deck(
        arena, action("Coffee", f'bp = 1\neffects = {{ gain_ap = 3 }}\nflavour = "{HOSTILE}"')
    )
    text = deck.read_text("utf-8").replace("lose_if = 5", "lose_if = 4")
    deck.write_text(text.replace("impact = 10", "impact = 12"), "utf-8")
    command = "balance", "--deck", deck, "--against", "standard", "--deals", 4, "--seed", 1
    changed = {each["card"]: each for each in arena.json(*command)["changed_cards"]}
    assert set(changed) == {"Coffee", "Fabricate results", "Science (journal)"}
    assert changed["Coffee"]["before"] is None
    assert changed["Coffee"]["after"]["copies"] == 6
    shown = " ".join(arena(*command, "--out", "page.html").stdout.split())
    assert "Cards that changed" in shown
    assert "loses 4 IF" in shown
    page = (arena.folder / "page.html").read_text("utf-8")
    assert page.count('<div class="card ') == 3
    assert page.count('href="#art-fabricate"') == 2
    assert page.count('<symbol id="art-') == 2
    assert '<symbol id="art-fabricate"' in page
    assert HOSTILE not in page
    assert "&lt;img" in page


def test_an_example_deck_goes_by_its_name(arena):
    command = "balance", "--against", "charges", "--deals", 2
    assert len(arena.json(*command, "--game", "open-science")["changed_cards"]) == 11
    assert "is a deck of open-science" in arena.refuses(*command)
