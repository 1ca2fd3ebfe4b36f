import pytest

HOSTILE = ["<img src onerror><b>x", "<!--<script>&amp;\"'{{7*7}}"]


@pytest.mark.external
@pytest.mark.parametrize(
    "terms", [["--format", "knockout"], ["--game", "open-science", "--seating", "mixed"]], ids=str
)
def test_the_page_works_on_a_phone_with_no_network_and_names_stay_text(arena, browser, terms):
    rude = arena.bot("rude.py", "raise ValueError('</script><script>alert(1)</script>')")
    field = f"{HOSTILE[0]}=heuristic", f"{HOSTILE[1]}=casual", rude
    result = arena.run(*field, *terms, "--deals", 4, "--seed", "<i>", "--name", "<u>t")
    arena("report", "<u>t", "--out", "r.html")
    url, trouble = (arena.folder / "r.html").as_uri(), []
    page = browser.new_page(viewport={"width": 360, "height": 700})
    page.on("request", lambda request: request.url == url or trouble.append(request.url))
    for event in ("pageerror", "dialog", "console"):
        page.on(event, lambda what: trouble.append(what))
    page.goto(url)
    assert page.locator(".name").all_text_contents() == [r["bot"] for r in result["standings"]]
    assert page.locator("img, u, i").count() == 0
    assert "<script>alert(1)" in page.inner_text("#forfeits")
    assert "The seed is <i>." in page.inner_text("#seed")
    assert page.locator("#chart polyline").count() == 3
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.eval_on_selector("#standings", "it => it.offsetWidth <= it.parentNode.offsetWidth")

    page.select_option("#game", index=0 if "mixed" in terms else 4)
    first = page.inner_text("#caption")
    page.click("#on")
    assert page.inner_text("#caption").startswith("Move 2 of")
    page.click("#back")
    page.click("#back")
    assert page.inner_text("#caption") == first
    page.press("#step", "End")
    assert "Scores: " in page.inner_text("#ending")
    assert HOSTILE[0] in page.inner_text("#position").replace(HOSTILE[1], HOSTILE[0])
    assert trouble == []


def test_an_open_contests_report_keeps_its_seed_and_an_empty_one_still_renders(arena):
    arena.uses_secret_seeds = True
    arena("bot", "submit", arena.bot("ada.py"))
    arena.run("--submitted", "random", "--game", "open-science", "--deals", 1, "--name", "t")
    arena("report", "t", "--out", "open.html")
    seed = arena.json("tournament", "close", "t")["seed"]
    arena("report", "t", "--out", "closed.html")
    arena.sql("DELETE FROM game")
    arena("report", "t", "--out", "empty.html")
    pages = [(arena.folder / f"{n}.html").read_text("utf-8") for n in ("open", "closed", "empty")]
    assert [(seed in page, "Some of the games" in page) for page in pages] == [
        (False, False),
        (True, True),
        (True, False),
    ]
    assert "database itself" in arena.refuses("report", "t", "--out", arena.db)


@pytest.mark.parametrize(
    ("command", "line"),
    [
        ("tournament run heuristic casual random --format swiss", 'data-column="R2">'),
        ("tournament run heuristic casual random --format knockout", "heuristic (1) has a bye"),
        ("sprt heuristic random", "Pairs from 0 points to 2"),
    ],
)
def test_a_report_has_the_formats_own_section(arena, command, line):
    arena(*command.split(), "--deals", 2, "--name", "t")
    arena("report", "t", "--out", "r.html")
    assert line in (arena.folder / "r.html").read_text("utf-8").partition('id="format"')[2]
