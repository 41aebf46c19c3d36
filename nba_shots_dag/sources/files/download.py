"""Polite, patient downloading, in which a bad reply never reaches its destination."""

import re
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import requests

from nba_shots_dag.errors import NbaShotsError

Result = TypeVar("Result")
Parameters = Sequence[tuple[str, str | int | None]]

MAX_REPLY_BYTES = 256 * 2**20
LONGEST_WAIT_S = 120.0
WORTH_RETRYING = (408, 429)  # Besides the server's own errors, from 500 up.
RATE_LIMITED = (403, 429)  # If the reply also says for how long.
_SECONDS = re.compile("[0-9]{1,10}")


class DownloadError(NbaShotsError):
    """A reply that did not come, or that is not what was asked for."""

    def __init__(self, message: str, retry_after_s: float | None = 0.0) -> None:
        super().__init__(message)
        self.retry_after_s = retry_after_s  # None if asking again can't help.


class RateLimitError(DownloadError):
    """The server has had enough requests for now."""


class NoAnswerError(DownloadError):
    """The server took the request, or the connection, and said nothing."""


@dataclass
class Tally:
    """What a fetch did."""

    downloaded: list[Path] = field(default_factory=list)
    already_there: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    credits: list[str] = field(default_factory=list)


# Told what is being fetched, how many of those are done, and how many there are.
ShowProgress = Callable[[str, int, int], None]


@dataclass
class Client:
    """Makes one request at a time, `pause_s` after the last, and backs off after a failure."""

    pause_s: float = 1.0
    timeout_s: float = 30.0
    attempts: int = 4
    patient: bool = True
    """Whether to ask again when no answer comes."""
    announce: Callable[[str], None] = lambda message: None
    """Told of each wait for a rate limit."""
    _session: requests.Session = field(default_factory=requests.Session, init=False)
    _resume_at: float = field(default=0.0, init=False)
    _long_limit: RateLimitError | None = field(default=None, init=False)

    def fetch(
        self,
        url: str,
        accept: Callable[[bytes], Result],
        parameters: Parameters = (),
        headers: Mapping[str, str] | None = None,
    ) -> Result:
        """Hand the reply to `accept`, which raises `DownloadError` to have it asked for again.

        After a rate limit that is too long to wait out, nothing more is asked for.
        """
        if self._long_limit:
            raise self._long_limit
        attempt = 0
        while True:
            attempt += 1
            try:
                return accept(self._reply(url, parameters, headers))
            except DownloadError as error:
                wait_s = error.retry_after_s
                if wait_s is None or wait_s > LONGEST_WAIT_S or attempt == self.attempts:
                    final = type(error)(f"{url}: {error}", wait_s)
                    self._long_limit = final if isinstance(final, RateLimitError) else None
                    raise final from error
                if isinstance(error, RateLimitError):
                    self.announce(f"Waiting, as {error}.")
                self._resume_at = time.monotonic() + max(wait_s, self.pause_s * 2**attempt)

    def _reply(self, url: str, parameters: Parameters, headers: Mapping[str, str] | None) -> bytes:
        time.sleep(max(0.0, self._resume_at - time.monotonic()))
        try:
            with self._session.get(
                url, params=parameters, headers=headers, timeout=self.timeout_s, stream=True
            ) as response:
                _require_success(response)
                return _body(response)
        except requests.Timeout as error:
            message = f"no answer came within {self.timeout_s:g} s"
            raise NoAnswerError(message, 0.0 if self.patient else None) from error
        except requests.RequestException as error:
            # The library's own message may quote a proxy's address, password and all.
            raise DownloadError(f"the connection failed ({type(error).__name__})") from error
        finally:
            self._resume_at = time.monotonic() + self.pause_s


def _require_success(response: requests.Response) -> None:
    status = response.status_code
    if status == 200:
        return
    wait_s = _asked_wait_s(response.headers)
    if status in RATE_LIMITED and wait_s is not None:
        until = time.strftime("%H:%M:%S", time.localtime(time.time() + wait_s))
        message = f"the server's rate limit lasts until {until} ({wait_s / 60:.1f} min from now)"
        raise RateLimitError(message, wait_s)
    may_pass = status >= 500 or status in WORTH_RETRYING
    message = f"the server answered {status} {response.reason}"
    raise DownloadError(message, (wait_s or 0.0) if may_pass else None)


def _asked_wait_s(headers: Mapping[str, str]) -> float | None:
    """GitHub gives the time of its reset in every reply, so that counts only at the limit."""
    asked_s, reset = headers.get("Retry-After", ""), headers.get("X-RateLimit-Reset", "")
    if _SECONDS.fullmatch(asked_s):
        return float(asked_s)
    if _SECONDS.fullmatch(reset) and headers.get("X-RateLimit-Remaining") == "0":
        return max(int(reset) - time.time(), 0.0)
    return None


def _body(response: requests.Response) -> bytes:
    body = bytearray()
    for chunk in response.iter_content(2**18):
        body += chunk
        if len(body) > MAX_REPLY_BYTES:
            raise DownloadError(f"the reply is larger than {MAX_REPLY_BYTES // 2**20} MB", None)
    return bytes(body)
