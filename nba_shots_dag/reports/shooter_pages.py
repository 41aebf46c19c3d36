"""The names of the shooters' pages, which link to each other, and the words that they share."""

import pandas as pd

TRENDS_PAGE = "shooter-trends.html"
_WORDS = {"defensive_fg_pct": "defensive FG% at the rim", "pie_difference": "PIE difference"}


def season_page(season: str) -> str:
    """The file name of a season's report."""
    return f"shooters-{season}.html"


def words(term: str) -> str:
    """A term as it reads inside a sentence."""
    return _WORDS.get(term, term.replace("_", " "))


def heading(term: str) -> str:
    """A term as it reads on its own."""
    text = words(term)
    return text[0].upper() + text[1:]


def percentile(tau: float) -> str:
    """0.95 as "95th"."""
    number = f"{100 * tau:.4g}"
    ending = (
        "th"
        if number in ("11", "12", "13")
        else {"1": "st", "2": "nd", "3": "rd"}.get(number[-1], "th")
    )
    return number + ending


def fit_name(tau: float | None) -> str:
    """What a fit models. The lasso has no τ."""
    return "average (lasso)" if tau is None or pd.isna(tau) else f"{percentile(tau)} percentile"
