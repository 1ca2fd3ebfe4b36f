"""The site in a thread, and visitors who use it as a browser or a program would."""

import html
import json
import random
import re
import socket
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, nullcontext
from queue import Queue
from unittest.mock import patch

import httpx2
from websockets.sync.client import connect

from arena import Arena
from arena.requests.options import ClusterOptions
from arena.service.contest.entries.check_queue import UploadChecks
from arena.service.contest.ladder.daemon import LadderDaemon
from arena.service.contest.ladder.playing import Intervals
from arena.service.play.site_table import open_site_table
from arena.service.progress import Controls
from arena.service.workspace import Workspace
from bots.loading.loader import load_bot
from tests.command import wait_until

PATIENCE = 30  # seconds


class Site:
    def __init__(self, arena):
        self.arena = arena
        self.port = 0
        self.running = ExitStack()
        self.free_the_port = None

    def start(self, table=None, game=(), model=None, **limits):
        """`model` has the options `llm`, `max_calls` and `max_cost`."""
        self.stop()
        if self.free_the_port:
            self.free_the_port()
            self.free_the_port = None
        stop, ready = threading.Event(), Queue()
        api = self.running.enter_context(Arena(self.arena.db))
        thread = self.running.enter_context(ThreadPoolExecutor(1))
        serving = thread.submit(
            api.serve,
            ready.put,
            stop,
            port=self.port,
            table=table,
            game=game,
            limits=limits,
            **model or {},
        )
        serving.add_done_callback(ready.put)
        self.running.callback(serving.result)
        self.running.callback(stop.set)
        self.addresses = ready.get(timeout=PATIENCE)
        self.url = self.addresses.local
        self.port = int(self.url.rpartition(":")[2])
        return self

    def stop(self):
        """Its port is kept for its next start, since any other test's socket might take it."""
        self.running.close()
        if self.port and not self.free_the_port:
            holder = socket.socket()
            self.free_the_port = weakref.finalize(self, holder.close)
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            holder.bind(("127.0.0.1", self.port))

    def check_uploads(self):
        """The site's own daemon does this by itself."""

    def play_until(self, condition):
        wait_until(condition)

    def visitor(self, address=None):
        """With an address, it is as if a proxy on this machine had passed the visitor on."""
        visitor = Visitor(self)
        if address:
            visitor.headers["X-Forwarded-For"] = address
        return visitor

    def program(self, game="mmoist", seats=("me", "heuristic"), **more):
        """A program at a new table."""
        made = self.visitor().post("/api/v1/tables", json={"game": game, "seats": seats, **more})
        assert made.status_code == 200, made.text
        return Program(self, **made.json())


class SteppedSite(Site):
    """It has no daemon. Uploads are checked, and the ladder plays, only when a test says so."""

    def start(self, table=None, **limits):
        with patch("arena.web.server.daemon_in_background", lambda *_: nullcontext()):
            super().start(table, **limits)
        self.workspace = self.running.enter_context(Workspace(self.arena.db))
        intervals = Intervals(step=0.05, store=0, fit=0)
        self.daemon = LadderDaemon(self.workspace, ClusterOptions(workers=1), Controls(), intervals)
        self.running.callback(self.daemon.close)
        self.checks = self.running.enter_context(closing(UploadChecks(self.workspace, workers=1)))
        return self

    def check_uploads(self):
        while self.checks.step():
            pass

    def play_until(self, condition):
        self.check_uploads()
        until = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < until, "gave up playing"
            if self.daemon.step():
                assert condition(), "the ladder rests"


class Visitor(httpx2.Client):
    """Keeps its cookie, as a browser does."""

    def __init__(self, site):
        super().__init__(
            base_url=site.url,
            follow_redirects=True,
            timeout=PATIENCE,
            trust_env=False,
            verify=False,  # there is no HTTPS, and loading the certificates takes a while
            limits=httpx2.Limits(max_keepalive_connections=0),
        )
        self.site = site

    def deal(self, game="mmoist", others="heuristic", files=None, **fields):
        """Send the front page's form, and return the new table's code."""
        page = self.post("/tables", data={"game": game, "others": others, **fields}, files=files)
        assert page.status_code == 200, words(page.text)
        return page.url.path.removeprefix("/t/")

    @property
    def key(self):
        return self.cookies["arena_guest"]

    def play_well(self, code):
        """Finish a game against quick bots with `heuristic`'s moves. Return whether it was won."""
        tab = self.socket(code).on_turn()
        with Workspace(self.site.arena.db) as workspace:
            copy = open_site_table(workspace, code, None)  # whose bots make the same replies
        (seat,) = copy.people
        bot = load_bot("heuristic")
        bot.rng = random.Random(0)
        bot.start(copy.game, seat)
        while not copy.is_over:
            move = bot.act(copy.view(seat))
            tab.send("move", str(move.id), copy.decisions(seat))
            copy.play(seat, move)
            copy.advance()
            tab.until(lambda tab: tab.frame["number"] == copy.decisions(seat))
        tab.catch_up().socket.close()
        return copy.outcomes()[seat] == "won"

    def read_words(self, path):
        return words(self.get(path).raise_for_status().text)

    def form(self, page, action):
        return Form(self, self.get(page), action)

    def socket(self, code, cursor=0, **options):
        self.get("/api/v1/health" if self.cookies else "/workshop")
        headers = {"Cookie": "; ".join(map("=".join, self.cookies.items()))}
        if address := self.headers.get("X-Forwarded-For"):
            headers["X-Forwarded-For"] = address
        opened = connect(
            f"ws://127.0.0.1:{self.site.port}/t/{code}/socket?cursor={cursor}",
            additional_headers=headers,
            proxy=None,
            max_queue=None,
            **options,
        )
        return Tab(self.site.running.enter_context(opened))


def read_message(text):
    facts, _, board = text.partition("\n")
    return json.loads(facts) | ({"html": board} if board else {})


class Tab:
    """An open table. It keeps the latest frame and the log, as the page's script does."""

    def __init__(self, socket):
        self.socket, self.frame, self.log = socket, None, []

    def receive(self):
        message = read_message(self.socket.recv(PATIENCE))
        if "html" in message:
            self.frame = message
            self.log = [line for line in self.log if line[0] < message["start"]] + message["lines"]
        return message

    def until(self, condition):
        while not (self.frame and condition(self)):
            assert "error" not in self.receive()
        return self

    def send(self, do, value="", number=None):
        number = self.frame["number"] if number is None else number
        self.socket.send(json.dumps({"do": do, "value": value, "number": number}))

    def answer(self, *message, key="error", **named):
        """Send something, and return the first reply with this key."""
        self.send(*message, **named)
        while key not in (reply := self.receive()):
            assert "error" not in reply, reply
        return reply[key]

    def catch_up(self):
        self.until(lambda tab: True).answer("ping", key="pong")
        return self

    @property
    def is_over(self):
        return 'id="result"' in self.frame["html"]

    @property
    def moves(self):
        return re.findall('data-do="move" data-value="(.*?)"', self.frame["html"])

    @property
    def text(self):
        return words(self.frame["html"])

    def on_turn(self):
        return self.until(lambda tab: tab.frame["is_deciding"] or tab.is_over)

    def move(self):
        number = self.frame["number"]
        self.send("move", self.moves[0])
        return self.until(lambda tab: tab.frame["number"] > number)

    def finish(self):
        while not self.on_turn().is_over:
            self.move()
        return self


class Program:
    """Holds a seat through the routes under /api/v1."""

    def __init__(self, site, id, token, seat):
        self.id, self.token, self.seat, self.client = id, token, seat, site.visitor()
        self.client.headers["Authorization"] = f"Bearer {token}"

    def read(self):
        return self.client.get(f"/api/v1/tables/{self.id}")

    def position(self):
        return self.read().raise_for_status().json()

    def send(self, number, move):
        body = {"number": number, "move": move}
        return self.client.post(f"/api/v1/tables/{self.id}/moves", json=body)

    def step(self, position=None):
        position = position or self.position()
        return self.send(position["number"], first_move(position)).raise_for_status().json()

    def finish(self):
        position = self.position()
        while not position["is_over"]:
            position = self.step(position)
        return position

    def friend(self, name=""):
        seated = self.client.post(f"/api/v1/tables/{self.id}/seats", json={"name": name})
        return Program(self.client.site, **seated.raise_for_status().json())


def first_move(position):
    return position["view"]["moves"][0]


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


class Form:
    """A page's form, which is sent as a browser would send it."""

    def __init__(self, visitor, page, action, containing=""):
        found = re.findall(r'(?s)<form [^>]*?method="post"([^>]*)>(.*?)</form>', page.text)
        self.visitor, self.action = visitor, action
        own = f'action="{action}"'
        found = [(tag, body) for tag, body in found if containing in body]
        body = next(body for tag, body in found if own in tag + body or action == page.url.path)
        self.fields = {}
        for tag in re.findall(r"<input [^>]*>", body):
            attributes = dict(re.findall(r'(\w+)="([^"]*)"', tag))
            if attributes.get("type") == "checkbox":
                attributes = attributes | {"value": "on"} if " checked" in tag else {}
            if "value" in attributes:
                self.fields[attributes["name"]] = html.unescape(attributes["value"])

    def send(self, files=None, follow_redirects=True, **typed):
        data = self.fields | typed
        return self.visitor.post(
            self.action, data=data, files=files, follow_redirects=follow_redirects
        )
