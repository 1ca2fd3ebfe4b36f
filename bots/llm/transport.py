"""Sends one request to an OpenAI-compatible server, and counts it. The key goes no further."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import Any
from urllib.parse import quote as escaped
from urllib.parse import urlsplit

import httpx2
import openai

from bots.llm import completions
from bots.llm.completions import Failure, TimeOut, part
from bots.llm.types import (
    EXAMPLE_URL,
    OPENAI,
    Meter,
    Paused,
    Reply,
    Request,
    Server,
    is_address,
    url_of,
)
from engine.errors import quote
from engine.words import encodable, printable

LONGEST_MESSAGE = 400
ACCOUNT_HEADERS = "OpenAI-Organization", "OpenAI-Project"
# openai's own errors do not say whether a request went out, so their causes must.
NEVER_SENT = httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError
UNREACHABLE = "cannot be reached. Check its address, and that it is running"


def address_and_key(server: Server) -> tuple[str, str]:
    name = server.key_name
    url = url_of(server)
    if not is_address(url):
        raise Paused(f"OPENAI_BASE_URL must look like {EXAMPLE_URL}.")
    if name is None:
        return url, ""
    key = os.environ.get(name, "").strip()
    if not key and (server.key_env or url == OPENAI):
        shown = name if name.isupper() else "the variable in key_env"  # it may be the key itself
        raise Paused(f"The model {quote(server.model)} needs a key, and {shown} is not set.")
    if not (key.isascii() and key.isprintable()):
        raise Paused(f"The key in {name} has characters that no key has. Copy it again.")
    return url, key


class Transport:
    def __init__(self, server: Server, url: str, key: str) -> None:
        self.server = server
        self.place = urlsplit(url).netloc.rpartition("@")[2]
        self.has_key = bool(key)
        self._secrets = [each for each in (key, urlsplit(url).password) if each and len(each) > 5]
        # The library would send these, from the environment, to any server.
        account: dict[str, Any] = dict.fromkeys(ACCOUNT_HEADERS, openai.Omit())
        self._api = openai.OpenAI(
            base_url=url,
            api_key=key or "none",
            timeout=server.timeout,
            max_retries=0,  # since each try may be billed
            default_headers=None if server.key_name == "OPENAI_API_KEY" else account,
        )

    def models(self) -> dict[str, str]:
        """Return each listed model's weights, by name. A server may list none, even for a key."""
        with suppress(openai.OpenAIError, ValueError, TypeError):
            listed = part(self._api.get("/models", cast_to=object), "data")
            return {
                self._clean(str(part(each, "id"))): self._clean(weights_of(each)) for each in listed
            }
        return {}

    def doubts_key(self) -> bool:
        """llama.cpp shows its list to anyone, and wants the key for everything else."""
        try:
            self._api.get(f"/models/{escaped(self.server.model)}", cast_to=object)
        except (openai.OpenAIError, ValueError) as error:
            return isinstance(error, openai.AuthenticationError)
        return False

    def send(self, request: Request, body: dict[str, Any], meter: Meter) -> Reply:
        """Return the model's answer, or raise a `Failure`. The meter is told in either case."""
        meter.begin()
        began = monotonic()
        answer, failure, may_be_billed = self._post(body)
        reply = completions.reply_in(answer, request, self.server)
        if failure is None:
            failure = completions.odd_ending(answer, reply, request)
        elif completions.is_out_of_tokens(failure):
            reply = replace(reply, is_cut_off=True)
            failure = None
            may_be_billed = True
        meter.end(reply.cost if may_be_billed else None)
        if failure:
            failure.words = printable(self._clean(failure.words)[:LONGEST_MESSAGE]).rstrip(".")
            raise failure
        return replace(
            reply,
            seconds=monotonic() - began,
            text=self._clean(reply.text),
            reasoning=self._clean(reply.reasoning),
            served_model=self._clean(reply.served_model),
            fingerprint=self._clean(reply.fingerprint),
        )

    def _post(self, body: dict[str, Any]) -> tuple[object, Failure | None, bool]:
        """Return the answer, any error, and whether the server may have set to work."""
        try:
            answer = json.loads(self._api.post("/chat/completions", body=body, cast_to=str))
        except openai.APIStatusError as error:
            status = error.status_code
            failure = completions.error_in(error.body, status)
            assert failure is not None
            failure.wait = asked_wait(error.response.headers)
            return None, failure, status == 408 or (status >= 500 and status not in (503, 529))
        except openai.APIConnectionError as error:
            if isinstance(error.__cause__, NEVER_SENT):
                return None, Failure(UNREACHABLE), False
            if isinstance(error, openai.APITimeoutError):
                return None, TimeOut(f"did not answer within {self.server.timeout:g} s"), True
            return None, Failure("keeps dropping the connection"), True
        except (ValueError, RecursionError):  # broken JSON
            answer = None
        return answer, completions.error_in(answer, 200), True

    def _clean(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return encodable(text)


def weights_of(listed: object) -> str:
    """Return what tells a model from another of its name: llama.cpp's sizes, or vLLM's path."""
    facts = part(listed, "meta", "n_params"), part(listed, "meta", "size"), part(listed, "root")
    return printable(" ".join(str(each) for each in facts if each))[:LONGEST_MESSAGE]


def asked_wait(headers: Mapping[str, str]) -> float | None:
    for name, unit in ("retry-after-ms", 0.001), ("retry-after", 1):
        with suppress(KeyError, ValueError):
            return max(0.0, float(headers[name]) * unit)
    return None
