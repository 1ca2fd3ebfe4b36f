"""Asks a contest's site. Nothing in its answers is trusted, not even their size."""

import json
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, Self, TypeVar

import httpx2

from bots.llm.types import is_address
from engine.errors import (
    ArenaError,
    Conflict,
    Forbidden,
    NotFound,
    SiteError,
    TooLarge,
    TooMany,
    UsageError,
    quote,
)
from engine.words import printable
from tournaments.document import Document

D = TypeVar("D", bound=Document)

TOKEN_VARIABLE = "ARENA_TOKEN"
SHORTEST_TOKEN = 16  # anything shorter is no secret of a site's, and may be an ordinary word
SILENCE = 60  # seconds
LONGEST_ANSWER = 300  # seconds
MOST_BYTES = 2 << 20
LONGEST_REFUSAL = 500
LARGEST_NUMBER = 2**64
NO_ROUTE = "There is nothing at this address."
REFUSALS: dict[int, type[ArenaError]] = {
    400: UsageError,
    401: Forbidden,
    403: Forbidden,
    404: NotFound,
    409: Conflict,
    413: TooLarge,
    422: UsageError,
    429: TooMany,
}


class Answer(NamedTuple):
    status: int
    body: bytes


class SiteClient:
    """The token is sent only where it is needed, and no redirect is followed."""

    def __init__(self, to: str) -> None:
        self.address = to.strip().rstrip("/")
        refusal = UsageError("Write `to` as the site's address, such as https://arena.example.org.")
        if not is_address(self.address) or set(self.address) & set("@?#"):
            raise refusal
        try:
            url = httpx2.URL(f"{self.address}/api/v1")
        except (httpx2.InvalidURL, ValueError):
            raise refusal from None
        self.host = url.netloc.decode()
        self._token = os.environ.get(TOKEN_VARIABLE, "").strip()
        self._is_signed_in = False
        self._http = httpx2.Client(
            base_url=url,
            headers={"Accept-Encoding": "gzip"},
            timeout=SILENCE,
            verify=url.scheme == "https",  # plain HTTP need not wait for certificates to load
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._http.close()

    def sign_in(self) -> None:
        """Send the token from now on."""
        token = self._token
        if not (token and token.isascii() and token.isprintable()):
            raise UsageError(
                f"Put your token in {TOKEN_VARIABLE}. Make one at {self.address}/account"
            )
        self._http.headers["Authorization"] = f"Bearer {token}"
        self._is_signed_in = True

    def read(self, kind: type[D], path: str, method: str = "GET", **sent: Any) -> D:
        return self.document(kind, self.fields(path, method, **sent))

    def fields(
        self, path: str, method: str = "GET", most_bytes: int = MOST_BYTES, **sent: Any
    ) -> dict[str, Any]:
        body = self.fetch(path, method, most_bytes, **sent)
        with self.checking():
            text = self._without_token(body.decode())
            fields = json.loads(
                text, parse_int=whole_number, parse_float=fraction, parse_constant=fraction
            )
            return {**fields}

    def document(self, kind: type[D], fields: dict[str, Any]) -> D:
        """A later release may have added keys."""
        with self.checking():
            return kind.model_validate(fields, extra="ignore")

    @contextmanager
    def checking(self) -> Iterator[None]:
        """Blame the site for whatever is amiss in its answer."""
        try:
            yield
        except ArenaError:
            raise
        except (
            ArithmeticError,
            AttributeError,
            LookupError,
            RecursionError,
            TypeError,
            ValueError,
        ):
            raise SiteError(
                f"{self.host} did not answer as a contest's site would. Check `to`, and that you "
                "have the same release of Academia Arena as the site."
            ) from None

    def too_old(self, lack: str) -> SiteError:
        return SiteError(
            f"{self.host} {lack}, so it may run an older release of Academia Arena. "
            f"Ask your organiser to upgrade it, or use a browser: {self.address}"
        )

    def fetch(
        self, path: str, method: str = "GET", most_bytes: int = MOST_BYTES, **sent: Any
    ) -> bytes:
        answer = self._ask(method, path, most_bytes, sent)
        if answer.status == httpx2.codes.UNAUTHORIZED and not self._is_signed_in:
            self.sign_in()  # since the contest is private
            answer = self._ask(method, path, most_bytes, sent)
        if not httpx2.codes.is_success(answer.status):
            raise self._refusal(answer, path)
        return answer.body

    def _ask(self, method: str, path: str, most_bytes: int, sent: dict[str, Any]) -> Answer:
        try:
            with self._http.stream(method, path, **sent) as response:
                if response.has_redirect_location:
                    place = self._without_token(response.headers["location"])
                    place = place.partition("/api/v1/")[0] or place
                    raise UsageError(f"{self.host} has moved to {quote(place)}. Change `to`.")
                return Answer(response.status_code, self._body(response, most_bytes))
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError, zlib.error) as error:
            cause = self._in_a_line(str(error) or type(error).__name__).rstrip(".")
            raise SiteError(f"Cannot reach {self.host}: {cause}.") from None

    def _body(self, response: httpx2.Response, most_bytes: int) -> bytes:
        """It is unpacked here, since the library would expand a small answer without limit."""
        is_packed = response.headers.get("content-encoding", "").strip().casefold() == "gzip"
        unpacker = zlib.decompressobj(zlib.MAX_WBITS | 16)
        until = time.monotonic() + LONGEST_ANSWER
        body = bytearray()
        for chunk in response.iter_raw():
            body += unpacker.decompress(chunk, most_bytes + 1 - len(body)) if is_packed else chunk
            if max(len(body), response.num_bytes_downloaded) > most_bytes:
                raise SiteError(f"The answer of {self.host} is larger than {most_bytes >> 20} MB.")
            if time.monotonic() > until:
                raise SiteError(f"{self.host} took more than {LONGEST_ANSWER} s over its answer.")
        return bytes(body)

    def _refusal(self, answer: Answer, path: str) -> ArenaError:
        detail = None
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            detail = json.loads(answer.body)["detail"]
        if not isinstance(detail, str):
            status = f"{answer.status} {httpx2.codes.get_reason_phrase(answer.status)}".strip()
            return SiteError(f"{self.host} answered {status}, and not as a contest's site would.")
        if detail == NO_ROUTE:
            return self.too_old(f"has no /api/v1{path}")
        if answer.status == httpx2.codes.UNAUTHORIZED:
            return Forbidden(
                f"{TOKEN_VARIABLE} is not your present token for {self.host}. "
                f"Make a new one at {self.address}/account"
            )
        return REFUSALS.get(answer.status, SiteError)(self._in_a_line(detail))

    def _in_a_line(self, words: str) -> str:
        return printable(self._without_token(words)[:LONGEST_REFUSAL])

    def _without_token(self, words: str) -> str:
        is_secret = len(self._token) >= SHORTEST_TOKEN
        return words.replace(self._token, TOKEN_VARIABLE) if is_secret else words


def whole_number(text: str) -> int:
    fraction(text)
    return int(text)


def fraction(text: str) -> float:
    """Refuse what no screen could show and no JSON could hold, such as NaN."""
    number = float(text)
    if not abs(number) <= LARGEST_NUMBER:
        raise ValueError(text)
    return number
