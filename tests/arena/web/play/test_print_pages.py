"""The site's page for print and play."""

from arena import load_game

DECK = load_game().default_deck.read_text("utf-8")


def printed(visitor, deck=None, **fields):
    files = {"deck": ("mine.toml", deck.encode())} if deck else None
    return visitor.post("/print", data={"game": "mmoist"} | fields, files=files)


def test_an_uploaded_deck_is_printed_and_its_flavour_reaches_nobody_else(site):
    visitor = site.visitor()
    assert 'href="/print"' in visitor.get("/").text
    assert visitor.get("/print").text.count("Make the pages") == 2
    own = printed(visitor, DECK.replace("hire = 10", 'hire = 10\nflavour = "Tenured"')).text
    assert own.count("Tenured") == 4
    assert "<style" not in own  # which the site's policy bars
    assert "Tenured" not in printed(visitor, DECK).text + printed(visitor).text
    assert "Each of the 5 players" in printed(visitor, game="open-science", size=5).text


def test_a_faulty_deck_and_too_many_are_refused(serve):
    visitor = serve(prints="2 per minute").visitor()
    refusal = printed(visitor, DECK.replace("gain_if", "gain_fi"))
    assert refusal.status_code == 400
    assert "gain_fi" in refusal.text
    assert [printed(visitor).status_code for _ in range(2)] == [200, 429]
