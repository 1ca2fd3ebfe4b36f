"""Both games in the system's Firefox, which is driven by WebDriver BiDi."""

import itertools
import json
import re
import shutil
import subprocess

import pytest
from websockets.sync.client import connect

from tests.arena.web.people import READY, TAPS
from tests.command import wait_until

pytestmark = [pytest.mark.external, pytest.mark.release]
# Every name leads to loopback, so that the browser calls nobody else.
PREFERENCES = (
    'user_pref("network.dns.forceResolve", "127.0.0.1");user_pref("network.proxy.type", 0);'
)
MIDDLE = """(() => {
    document.querySelectorAll(".tap-cover").forEach(it => it.remove());
    const all = %s.flatMap(each => [...document.querySelectorAll(each)]);
    const found = all.find(it => it.offsetParent);
    const { x, y, width, height } = found.getBoundingClientRect();
    return `${Math.round(x + width / 2)} ${Math.round(y + height / 2)}`;
})()"""


class Firefox:
    def __init__(self, socket):
        self.socket, self.numbers, self.errors = socket, itertools.count(), []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.context = self.call("browsingContext.getTree")["contexts"][0]["context"]

    def call(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(60))).get("id") != number:
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        return reply.get("result", {})  # nothing, if the page was being left

    def value(self, expression):
        target = {"context": self.context}
        found = self.call(
            "script.evaluate", expression=expression, target=target, awaitPromise=False
        )
        return found.get("result", {}).get("value")

    def has(self, selector):
        return self.value(f"Boolean(document.querySelector({json.dumps(selector)}))")

    def click(self, selectors):
        if middle := self.value(MIDDLE % json.dumps(selectors)):
            x, y = map(int, middle.split())
            steps = [{"type": "pointerMove", "x": x, "y": y}]
            steps += [{"type": each, "button": 0} for each in ("pointerDown", "pointerUp")]
            mouse = {"type": "pointer", "id": "mouse", "actions": steps}
            self.call("input.performActions", context=self.context, actions=[mouse])


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("needs Firefox")
    (tmp_path / "user.js").write_text(PREFERENCES)
    command = [program, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(
                found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line))
            )
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


@pytest.mark.parametrize("game", ["mmoist", "open-science"])
def test_a_game_is_played_to_its_result(site, firefox, game):
    context = firefox.context
    firefox.call("browsingContext.navigate", context=context, url=site.url, wait="complete")
    button = f"#{game} > form > .action"
    firefox.value(f"document.querySelector({json.dumps(button)}).click()")
    firefox.call(
        "browsingContext.setViewport", context=context, viewport={"width": 390, "height": 720}
    )
    played_out = 0
    for _ in range(1000):
        wait_until(lambda: firefox.has(f"{READY}, .playing"))
        if firefox.has("h1#result"):
            break
        is_playing = firefox.has(".playing")
        played_out += bool(is_playing)
        assert not firefox.value(
            "window.table && document.documentElement.scrollHeight > innerHeight"
        )
        firefox.click([".spotlight"] if is_playing else TAPS)
    assert firefox.has("h1#result")
    assert played_out > 2
    assert firefox.errors == []
