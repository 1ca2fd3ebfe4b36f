"""People at the site in Chromium. With ARENA_SCREENSHOTS, each page that is checked is pictured."""

import os
import re
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe

# What someone taps who follows the gold: the first of these that is in view.
TAPS = (
    "#sheet[open] [data-do=move]",
    "#table .raised-options .usual:not([data-do=ask], [data-do=stop])",
    "#table [data-first]",
    "#table .actions .main",
    "#table .actions .usual",
    "#table .playable",
    "#table .actions .action",
)
HARMLESS = "WebSocket connection to", "Failed to load resource", "Autofocus processing was blocked"
FIRST_TAP = """taps => taps.find(
    each => [...document.querySelectorAll(each)].some(it => it.offsetParent))"""
# The table is ready for a decision, or has led to the result.
READY = "h1#result, #table:not([aria-busy]) > :not(.playing) :is(.playable, .more, [data-do=move])"


class Person:
    """Has a browser of their own: a phone with a touch screen, or a desktop with a mouse."""

    def __init__(self, browser, url, width, motion="reduce"):
        self.url, self.width, self.is_phone = url, width, width < 600
        size = {"width": width, "height": 740 if self.is_phone else 800}
        context = browser.new_context(
            base_url=url,
            viewport=size,
            has_touch=self.is_phone,
            ignore_https_errors=True,
            reduced_motion=motion,
        )
        self.page = context.new_page()
        self.trouble, self.questions = [], []
        self.agrees = None
        """What they answer when a page asks first. With None, a question is trouble."""
        self.page.on("request", self.note_request)
        self.page.on("websocket", self.note_request)
        self.page.on("console", self.note_console)
        self.page.on("pageerror", lambda what: self.trouble.append(what))
        self.page.on("dialog", self.answer)

    def answer(self, dialog):
        is_expected = dialog.type == "confirm" and self.agrees is not None
        (self.questions if is_expected else self.trouble).append(dialog.message)
        if self.agrees:
            dialog.accept()
        else:
            dialog.dismiss()

    def note_request(self, request):
        if not re.sub("^ws", "http", request.url).startswith(f"{self.url}/"):
            self.trouble.append(request.url)

    def note_console(self, message):
        if not message.text.startswith(HARMLESS):
            self.trouble.append(message.text)

    def tap(self, selector):
        target = self.page.locator(selector).filter(visible=True).first
        # It waits for as long as the last tap's spot is covered.
        if self.is_phone:
            target.tap()
        else:
            target.click()

    def check(self, name):
        """The page is accessible, fits the screen, and has asked nothing of another site."""
        if folder := os.environ.get("ARENA_SCREENSHOTS"):
            self.page.screenshot(path=Path(folder, f"{name}-{self.width}.png"))
        found = Axe().run(self.page)
        assert found.violations_count == 0, f"{name}: {found.generate_report()}"
        assert self.page.evaluate("document.documentElement.scrollWidth") <= self.width, name
        assert self.trouble == [], self.trouble

    def check_sheet(self, selector, name):
        """Open a sheet, check it, close it, and return its words."""
        self.tap(selector)
        words = self.page.inner_text("dialog[open]")
        self.check(name)
        self.tap("dialog[open] form button")
        return words

    @property
    def is_over(self):
        return self.page.locator("#result").count() > 0

    @property
    def is_deciding(self):
        return self.page.title().startswith("Your move")

    @property
    def log(self):
        return self.page.locator("#log li").all_text_contents()

    def wait_for_turn(self):
        self.page.wait_for_selector(READY, state="attached")

    def move(self, press=None):
        press, page = press or self.tap, self.page
        number = page.get_attribute("#table", "data-number")
        unanswered = page.locator(f"#table[data-number='{number}']:not([aria-busy])")
        while unanswered.count():
            press(page.evaluate(FIRST_TAP, TAPS))
        moved_on = f"#table:not([data-number='{number}'], :has(#result))"
        page.wait_for_selector(f"h1#result, {moved_on}")

    def rush(self, selector):
        """Click at once, with no pointer. The newcomer's test shows that moves are in reach."""
        self.page.locator(selector).filter(visible=True).first.evaluate("button => button.click()")

    def play(self, moves=1000, press=None):
        """Make this many moves against bots, or finish the game."""
        for _ in range(moves):
            self.wait_for_turn()
            if self.is_over:
                return
            self.move(press)
        self.wait_for_turn()
