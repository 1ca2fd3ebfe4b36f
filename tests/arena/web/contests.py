"""People who have accounts in a contest, and bots for them to enter."""

from arena.starters import python_starter
from tests.arena.web.visitors import Visitor, words
from tests.command import bot_source

PASSWORD = "correct horse"
STARTER = python_starter("mmoist")
PASSIVE = bot_source("return view.moves[-1]")
BROKEN = bot_source("return 1 / 0")


def talkative(mark):
    """A bot that prints a mark and notes it on its moves."""
    return bot_source(f"""
        print("{mark} output")
        self.note = "{mark} note"
        return self.rng.choice(view.moves)
    """)


class Member(Visitor):
    """Holds an account's token. After `sign_in`, it has a session too."""

    def __init__(self, site, invitation):
        super().__init__(site)
        self.name, self.alias = invitation.name, invitation.alias
        self.link = invitation.link[invitation.link.index("/welcome/") :]
        self.headers["Authorization"] = f"Bearer {invitation.token}"

    def sign_in(self):
        page = self.post(self.link, data={"password": PASSWORD})
        assert page.status_code == 200, words(page.text)
        return self

    def send_file(self, source, file="bot.py"):
        content = source.encode() if isinstance(source, str) else source
        return self.post("/api/v1/submissions", files={"file": (file, content)})

    def verdict(self, upload):
        self.site.check_uploads()
        while upload["status"] == "checking":
            upload = self.read(f"submissions/{upload['id']}?wait=true")
        return upload

    def enter(self, source, file="bot.py"):
        return self.verdict(self.send_file(source, file).raise_for_status().json())

    def read(self, path):
        return self.get(f"/api/v1/{path}").raise_for_status().json()

    def games(self, query=""):
        return self.read(f"games?{query}")["games"]

    def row(self):
        rows = self.read("ladder")["standings"]
        return next((row for row in rows if row["bot"] == self.alias), {"games": 0})

    def wait_for_games(self, games=2):
        self.site.play_until(lambda: self.row()["games"] >= games)

    def wait_for_rest(self):
        self.site.play_until(lambda: self.read("ladder")["state"] == "resting")
