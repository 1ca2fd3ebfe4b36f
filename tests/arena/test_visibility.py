"""While others may still enter a co-operative contest, no way out shows its deals."""

import pytest

SEED = "nobody could ever guess this seed 4711"


def contest(api, arena, game):
    source = arena.bot("ada.py").read_bytes()
    assert api.submit({"ada.py": source}, game=game, seed=SEED).entries[0].status == "accepted"
    options = {"game": game, "deals": 1, "seed": SEED, "name": "week", "workers": 1}
    api.run_tournament(["casual"], submitted=True, **options)


def what_is_handed_out(arena, game_id):
    arena("report", "week", "--out", "week.html", "--force")
    return {
        "export": arena("export", "week", "--bot", "ada", "--json").stdout,
        "replay": arena("replay", game_id, "--json").stdout,
        "standings": arena("tournament", "show", "week", "--json").stdout,
        "report": (arena.folder / "week.html").read_text("utf-8"),
    }


@pytest.mark.parametrize(
    ("game", "while_open"), [("open-science", []), ("mmoist", ["export", "replay"])]
)
def test_an_open_contest_shows_only_the_deals_that_nobody_will_get_again(
    api, arena, game, while_open
):
    contest(api, arena, game)
    played = next(each for each in api.export("week") if "ada" in each.bots)

    def showing(secret):
        return [way for way, text in handed_out.items() if str(secret) in text]

    handed_out = what_is_handed_out(arena, played.id)
    assert showing(played.deal) == while_open
    assert showing(SEED) == []
    api.close_tournament("week")
    handed_out = what_is_handed_out(arena, played.id)
    assert showing(played.deal) == ["export", "replay"]
    assert "standings" in showing(SEED)
