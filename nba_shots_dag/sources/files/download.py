"""Polite, patient downloading, in which a bad reply never reaches its destination."""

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


class DownloadError(NbaShotsError):
    """A reply that did not come, or that is not what was asked for."""

    def __init__(self, message: str, retry_after_s: float | None = 0.0) -> None:
        super().__init__(message)
        self.retry_after_s = retry_after_s  # None if asking again can't help.


@dataclass
class Tally:
    """What a fetch did."""

    downloaded: list[Path] = field(default_factory=list)
    already_there: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


# Told what is being fetched, how many of those are done, and how many there are.
ShowProgress = Callable[[str, int, int], None]


@dataclass
class Client:
    """Makes one request at a time, `pause_s` after the last, and backs off after a failure."""

    pause_s: float = 1.0
    timeout_s: float = 30.0
    attempts: int = 4
    _session: requests.Session = field(default_factory=requests.Session, init=False)
    _resume_at: float = field(default=0.0, init=False)

    def fetch(
        self,
        url: str,
        accept: Callable[[bytes], Result],
        parameters: Parameters = (),
        headers: Mapping[str, str] | None = None,
    ) -> Result:
        """Hand the reply to `accept`, which raises `DownloadError` to have it asked for again."""
        attempt = 0
        while True:
            attempt += 1
            try:
                return accept(self._reply(url, parameters, headers))
            except DownloadError as error:
                wait_s = error.retry_after_s
                if wait_s is None or wait_s > LONGEST_WAIT_S or attempt == self.attempts:
                    raise DownloadError(f"{url}: {error}", wait_s) from error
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
            raise DownloadError(f"no answer came within {self.timeout_s:g} s") from error
        except requests.RequestException as error:
            # The library's own message may quote a proxy's address, password and all.
            raise DownloadError(f"the connection failed ({type(error).__name__})") from error
        finally:
            self._resume_at = time.monotonic() + self.pause_s


def _require_success(response: requests.Response) -> None:
    status = response.status_code
    if status == 200:
        return
    asked_s = response.headers.get("Retry-After", "")
    wait_s = float(asked_s) if asked_s.isdecimal() else 0.0
    may_pass = status >= 500 or status in WORTH_RETRYING
    message = f"the server answered {status} {response.reason}"
    raise DownloadError(message, wait_s if may_pass else None)


def _body(response: requests.Response) -> bytes:
    body = bytearray()
    for chunk in response.iter_content(2**18):
        body += chunk
        if len(body) > MAX_REPLY_BYTES:
            raise DownloadError(f"the reply is larger than {MAX_REPLY_BYTES // 2**20} MB", None)
    return bytes(body)
