"""An OpenAI-compatible server on loopback that does as its script says."""

import json
import re
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {
    "prompt_tokens": 1000,
    "completion_tokens": 10,
    "prompt_tokens_details": {"cached_tokens": 600},
}


def says(text, finish="stop", usage=USAGE, **more):
    choice = {
        "index": 0,
        "finish_reason": finish,
        "message": {"role": "assistant", "content": text, **more},
    }
    return 200, {"id": "x", "object": "chat.completion", "choices": [choice], "usage": usage}


def fails(status, message="No.", **more):
    return status, {"error": {"message": message, **more}}


def legal_moves(request):
    return re.findall(r'(?m)^- "(.*?)"', "\n".join(each["content"] for each in request["messages"]))


def first_answer(request):
    move = next(iter(legal_moves(request)), "")
    return json.dumps({"reason": f"I like to {move}.", "move": move})


def first_move(request):
    return says(first_answer(request))


DROP = None, None


class Scripted(ThreadingHTTPServer):
    """Gives each reply in `script` once, and then `usual`. Each may be a function."""

    request_queue_size = 128

    def __init__(self, delay=0.0):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.delay = delay
        self.script = []
        self.usual = first_move
        self.key = None
        self.content_type = "application/json"
        self.lists_for_anyone = False
        self.describes_models = True
        self.lists_models = True
        self.models = ["tiny"]
        self.unknown_model = fails(404, "No such model.")
        self.requests = []
        self.keys = set()
        self.header_values = set()
        self.facts = {}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def spec(self, options=""):
        return f"llm=llm:model=tiny,base_url={self.url},{options}"

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        listed = 200, {"data": [{"id": name, **self.server.facts} for name in self.server.models]}
        is_offered = self.server.describes_models or self.path == "/v1/models"
        self.answer(lambda: listed if is_offered and self.server.lists_models else fails(401))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.answer(lambda: self.completion(request))

    def completion(self, request):
        server = self.server
        if request["model"] not in server.models and server.unknown_model:
            return server.unknown_model
        server.requests.append(request)
        time.sleep(server.delay)
        reply = server.script.pop(0) if server.script else server.usual
        return reply(request) if callable(reply) else reply

    def answer(self, reply):
        key = self.headers["Authorization"].removeprefix("Bearer ")
        self.server.keys.add(key)
        self.server.header_values.update(self.headers.values())
        is_public = self.server.lists_for_anyone and self.path == "/v1/models"
        is_allowed = is_public or self.server.key in (None, key)
        status, body = reply() if is_allowed else fails(401, f"Bad key {key}")
        if status is None:
            return
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        with suppress(OSError):
            self.send_response(status)
            self.send_header(
                "Content-Type", "text/html" if data[:1] == b"<" else self.server.content_type
            )
            self.send_header("Content-Length", len(data))
            self.send_header("Retry-After-Ms", 1)
            self.end_headers()
            self.wfile.write(data)
