"""A scripted language model, as the site's tests offer it."""

import json
import threading

from tests.bots.llm.server import first_move, legal_moves, says

KEY = "sk-of-the-host-123456"
SECRET_PLAN = "I hold the winning card"


def offer(server, options="", **limits):
    """Return the options of `serve` that offer a scripted server's model."""
    spec = f"llm:model=tiny,base_url={server.url},key_env=HOSTS_KEY,{options}"
    return {"llm": spec, **(limits or {"max_calls": 1000})}


def speaks(line):
    def answer(request):
        move = legal_moves(request)[0]
        fields = {"reason": SECRET_PLAN, "move": move, "say": line, "note": SECRET_PLAN}
        return says(json.dumps(fields))

    return answer


class Hanging:
    """Answers nothing until it is released."""

    def __init__(self):
        self.released = threading.Event()

    def __call__(self, request):
        self.released.wait(60)
        return first_move(request)
