"""A bot that says awkward things, and prints what it hears."""

TALK = ["--game", "open-science", "--set", "talk=on"]
SHORT = {"talk": True, "early_end": 48}
SHORT_TALK = [*TALK, "--set", "early_end=48"]
MARKUP = "</script><img src=x onerror=alert(1)>[/bold]"
TALKER = f"""
from arena import Bot

LINES = [{MARKUP!r}, "\\x1b[2J\\u202eback\\nwards", "W" * 250, "bots"]

class Talker(Bot):
    games = ("open-science",)

    def start(self, game, seat):
        self.asked = 0

    def act(self, view):
        print("heard", ascii([(each.seat, each.after, each.text) for each in view.messages]))
        self.say(LINES[self.asked % 4])
        self.note = "I think " * 20 + "[Note to self: keep M3]"
        self.asked += 1
        return view.moves[0]
"""
