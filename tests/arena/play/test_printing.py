"""Print and play: from the command, from Python and from the site."""

import re

import pytest
import tomli_w

from arena import load_game
from arena.html.tabletop.printing import print_and_play

MM = 96 / 25.4  # in pixels
SIZES = {"a4": (595, 842), "letter": (612, 792)}  # in points
SPILT = """[...document.querySelectorAll('.page, .card, .back, .token, th, th span, td')]
  .filter(each => each.scrollHeight > each.clientHeight + 1
    || each.scrollWidth > each.clientWidth + 1)
  .map(each => each.className + ': ' + each.innerText.slice(0, 40))"""
UNDRAWN = """[...document.querySelectorAll('.card')].filter(card => {
  const drawing = card.querySelector('.drawing')
  return !drawing.getBBox().width || drawing.getBoundingClientRect().height < 60
}).map(card => card.innerText)"""
FILLS = """[...document.querySelectorAll('[id^=art-] *, .card, .card *')].flatMap(each => {
  const style = getComputedStyle(each)
  return [style.backgroundColor, style.backgroundImage, each.getAttribute('fill') ?? 'none']
})"""


def page_boxes(page, **how):
    """Print to a PDF, without the drawings, which take most of the time and none of the room."""
    page.add_style_tag(content=".art, .icon { visibility: hidden }")
    return re.findall(rb"/MediaBox \[0 0 (\S+) (\S+)\]", page.pdf(**how))


def small_deck(journals):
    data = load_game().setup.deck.data()
    data["staff"] = data["staff"][:1]
    data["action"] = [each | {"copies": 1} for each in data["action"]]
    data["reaction"] = []
    data["journal"] = [{"name": name, "impact": 5, "difficulty": 900} for name in journals]
    return tomli_w.dumps(data)


def longest(name):
    """A deck with as many words on its cards, and as many rows in its tables, as one can have."""
    data = load_game(name).setup.deck.data()

    def wordy(entries):
        for number, entry in enumerate(entries):
            entry["name"] = f"{number} Wonderful new methods of measuring women and men at work"
            entry["flavour"] = "Words and more words. " * 5

    if name == "mmoist":
        data["journal"] = [{"impact": 40 - n, "difficulty": 900 - n} for n in range(32)]
        data["action"][-1]["effects"] |= dict.fromkeys(("gain_if", "gain_ap", "draw", "lose_bs"), 9)
        data["action"][0]["effects"]["staff"] = "cure"
        wordy([*data["field"], *data["staff"], *data["action"], *data["journal"]])
    else:
        data["idea"] += [{"id": f"X{n}", "type": "insight", "requires": ["I5"]} for n in range(36)]
        effects = [{"kind": "unbar", "target": "method"}] * 3 + [{"kind": "draw", "amount": 2}]
        data["role"][0] |= {"skills": effects, "limitations": effects}
        data["idea"][-1]["requires"] = [each["id"] for each in data["idea"][:-1]]
        data["role"][1]["skills"] = [{"kind": "no_restricted"}]
        wordy([*data["idea"], *data["event"], *data["role"]])
    return tomli_w.dumps(data)


@pytest.mark.external
@pytest.mark.parametrize(
    ("name", "preset", "paper", "is_longest"),
    [
        ("mmoist", "standard", "a4", False),
        ("mmoist", "expansion", "letter", True),
        ("open-science", "standard", "letter", False),
        ("open-science", "tense", "letter", True),
    ],
)
def test_cards_are_poker_sized_nothing_spills_and_a_page_is_a_page(
    api, arena, browser, name, preset, paper, is_longest
):
    deck = arena.write("own.toml", longest(name)) if is_longest else None
    out = arena.folder / "cards.html"
    written = api.print_deck(out, game=name, preset=preset, deck=deck, paper=paper)
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(out.as_uri())
        page.emulate_media(media="print")
        fronts, backs = page.locator(".card"), page.locator(".back")
        assert fronts.count() == backs.count() == written.cards
        assert page.evaluate(SPILT) == []
        assert page.evaluate(UNDRAWN) == []
        front, back = fronts.first.bounding_box(), backs.first.bounding_box()
        assert (front["width"], front["height"]) == pytest.approx((63 * MM, 88 * MM), abs=0.1)
        width = page.locator("body").bounding_box()["width"]
        assert front["x"] == pytest.approx(width - back["x"] - back["width"], abs=0.5)
        boxes = page_boxes(page, prefer_css_page_size=True)
        assert len(boxes) == page.locator(".page").count()
        assert tuple(map(float, boxes[-1])) == pytest.approx(SIZES[paper], abs=1)


@pytest.fixture
def opened(tmp_path, browser):
    """Opens the pages of a small deck."""
    with browser.new_context() as context:
        page = context.new_page()
        page.emulate_media(media="print")

        def open_pages(journals=("Science",), paper="a4", save_ink=False, edit=str):
            deck = tmp_path / "own.toml"
            deck.write_text(small_deck(journals), encoding="utf-8")
            page.set_content(edit(print_and_play(load_game(deck=deck), paper, save_ink)))
            return page

        yield open_pages


@pytest.mark.external
def test_the_journals_names_are_whole(opened):
    widest = [f"{number:W<60}" for number in range(32)]
    usual = ["Proceedings of the National Academy of Sciences", *"ABCDEF"]
    for journals in (usual, widest[:10], widest):
        page = opened(journals)
        assert page.evaluate(SPILT) == []
        shown = page.locator(".reference").inner_text()
        assert all(name in shown for name in journals)


@pytest.mark.external
def test_a_page_is_a_page_in_a_browser_that_keeps_its_own_margins(opened):
    margin = {"left": "6.35mm", "right": "6.35mm", "top": "12mm", "bottom": "12mm"}
    for paper in SIZES:
        page = opened(paper=paper, edit=lambda html: re.sub(r"@page \w+ \{.*?\}", "", html))
        assert len(page_boxes(page, format=paper, margin=margin)) == page.locator(".page").count()


@pytest.mark.external
def test_saving_ink_keeps_the_drawings_and_fills_nothing(opened):
    page = opened(save_ink=True)
    assert page.evaluate(UNDRAWN) == []
    assert set(page.evaluate(FILLS)) == {"none", "#fff", "rgb(255, 255, 255)", "rgba(0, 0, 0, 0)"}


def test_the_command_prints_every_copy_with_its_flavour_and_the_credit(arena):
    arena("rules", "mmoist", "--export-deck", "own.toml")
    deck = arena.folder / "own.toml"
    deck.write_text(
        deck.read_text("utf-8").replace("hire = 10", 'hire = 10\nflavour = "<b>old</b>"')
    )
    assert "<b>old</b>" in arena("rules", "--deck", deck).stdout
    found = arena.json(
        "rules", "--deck", deck, "--print", "a.html", "--paper", "Letter", "--save-ink"
    )
    page = (arena.folder / found["file"]).read_text("utf-8")
    assert found["cards"] == 94
    assert page.count("&lt;b&gt;old") == 4
    assert "Knows where to kick it." not in page
    assert "Has never unpacked." in page
    assert "Hack-a-thingie" in page
    assert 'class="letter"' in page
    assert ' light">' in page
    assert arena.json("rules", "open-science", "--print", "b.html")["cards"] == 80


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--print cards.pdf", "with .html"),
        ("--print a.html --paper a3", "'a3' is not one of 'a4', 'letter'"),
        ("--save-ink", "are for --print"),
        ("--print a.html --export-deck b.toml", "not both"),
    ],
)
def test_a_wrong_request_writes_nothing(arena, words, cause):
    assert cause in arena.refuses("rules", *words.split())
    assert not [*arena.folder.glob("*.html"), *arena.folder.glob("*.pdf")]
