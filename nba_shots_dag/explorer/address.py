"""What a page's address holds: its filters, its order and its place in a list."""

from dataclasses import replace
from typing import Any
from urllib.parse import quote, urlencode

from flask import request

from nba_shots_dag.answers.filters import Filters

PAGE_ROWS = 100
_MOST_PAGES = 10**6
# These point into a list, and mean nothing once it is filtered or sorted anew.
_PLACES_IN_A_LIST = ("page", "beside", "at")


def asked_filters(**fixed: Any) -> Filters:
    """Those in the address, and those that the page itself stands for."""
    return replace(Filters.from_query(request.args.items(multi=True)), **fixed)


def escaped(path: str) -> str:
    """A game's id is any text. GAME:EVENT stays readable."""
    return quote(path, safe="/:")


def here(**changes: Any) -> str:
    """This page's address with some values changed. None takes one out."""
    kept = {name: values for name, values in request.args.lists() if name not in _PLACES_IN_A_LIST}
    query = {name: value for name, value in (kept | changes).items() if value is not None}
    address = f"{escaped(request.path)}?{urlencode(query, doseq=True, safe=':')}"
    return address.removesuffix("?")


def with_filters(path: str, *dropped: str) -> str:
    """Another page, with this one's filters."""
    return f"{path}?{asked_filters(**dict.fromkeys(dropped)).query}".removesuffix("?")


def asked_page() -> int:
    return min(max(request.args.get("page", 1, int), 1), _MOST_PAGES)


def paged(rows: int) -> tuple[int, int, slice]:
    """The page to show of so many rows, the last page, and that page's rows."""
    last_page = max(1, -(-rows // PAGE_ROWS))
    page = min(asked_page(), last_page)
    return page, last_page, slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS)
