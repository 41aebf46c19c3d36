"""After the game: did we deserve it, where did the gap come from, and who made it?"""

from dataclasses import asdict, dataclass
from statistics import NormalDist
from typing import Any

from nba_shots_dag.answers import game_credit, game_score, game_words
from nba_shots_dag.answers.clip_rows import clip_rows, shot_in_words
from nba_shots_dag.answers.filters import IN_PLAY, Filters
from nba_shots_dag.answers.game_score import BoxScore, Prices, Row
from nba_shots_dag.answers.games import find_game_id
from nba_shots_dag.answers.names import PlayerNames, player_names
from nba_shots_dag.answers.selection import Selection, select
from nba_shots_dag.reports.page import render_page
from nba_shots_dag.warehouse.reader import Warehouse

_SIDES = """
SELECT team_id, coalesce(abbreviation, team_id::TEXT) AS team,
    coalesce(name, 'Team ' || team_id) AS name, home, points, doubts
FROM (
    SELECT unnest([away_team_id, home_team_id]) AS team_id, unnest([false, true]) AS home,
        unnest([away_points, home_points]) AS points, doubts
    FROM games WHERE game_id = $game AND status = 'ok'
) LEFT JOIN teams USING (team_id) ORDER BY home"""
_EVENTS = f"""
SELECT events.*,
    kind = 'rebound' AND events.team_id = possessions.team_id AND {IN_PLAY} AS offensive_rebound
FROM (FROM events WHERE game_id = $game) AS events
LEFT JOIN (FROM possessions WHERE game_id = $game) AS possessions USING (game_id, possession_id)"""


@dataclass(frozen=True)
class GameReport:
    selection: Selection
    teams: list[dict[str, Any]]
    """The visitors, then the home team, as `game --json` prints them."""
    warnings: list[str]

    @property
    def verdict(self) -> str:
        return game_words.verdict(*self.teams)

    @property
    def page(self) -> str:
        warehouse = self.selection.warehouse
        context = {
            "report": self,
            "words": game_words,
            "filters": Filters(games=self.selection.asked.games),
            "home_folder": warehouse.home.root,
            "shot_in_words": shot_in_words,
        }
        return render_page("game.html", context, **warehouse.provenance.banners)


def game_report(warehouse: Warehouse, game: str) -> GameReport:
    """The report on a game, named by its id or as `find_game_id` allows."""
    game_id = find_game_id(warehouse, game)
    selection = select(warehouse, Filters(games=(game_id,)))
    sides, events = (warehouse.rows(sql, game=game_id) for sql in (_SIDES, _EVENTS))
    shots = clip_rows(selection, "shots")
    possessions = warehouse.rows(f"FROM {selection.sql('possessions')} ORDER BY possession_id")
    logged = {event["player_id"]: event["player_name"] for event in events if event["player_name"]}
    names = PlayerNames(logged | player_names(warehouse))

    own_shots, own_events = ([_of(rows, side) for side in sides] for rows in (shots, events))
    points = [side["points"] for side in sides]
    boxes = list(map(game_score.box_score, own_shots, own_events, points))
    prices = Prices.of(boxes)
    parts = list(map(prices.parts, boxes, own_shots))

    teams = []
    for us, them in ((0, 1), (1, 0)):
        tracked = [shot["tracked"] for shot in own_shots[us]]
        teams.append(
            {
                "game_id": game_id,
                "date": str(selection.games[0]["game_date"]),
                **{key: sides[us][key] for key in ("team_id", "team", "name", "home")},
                **asdict(boxes[us]),
                **_deserved(prices, boxes[us], boxes[them], own_shots[us], own_shots[them]),
                "gap": game_score.gap_between(parts[us], parts[them]),
                "tracked_share": selection.games[0]["tracked_share"],
                "shots_tracked_share": sum(tracked) / len(tracked) if tracked else None,
                "players": game_credit.creators(own_shots[us], own_events[us], names),
                "line_ups": game_credit.line_ups(
                    sides[us]["team_id"], possessions, shots, names, prices
                ),
                "worst_decisions": game_credit.worst_decisions(own_shots[us]),
                "worst_looks_conceded": game_credit.best_looks(own_shots[them]),
            }
        )
    warnings = _warnings(sides[0]["doubts"], bool(events), prices.is_valued)
    return GameReport(selection, teams, warnings)


def _of(rows: list[dict[str, Any]], side: Row) -> list[dict[str, Any]]:
    return [row for row in rows if row["team_id"] == side["team_id"]]


def _deserved(
    prices: Prices, own: BoxScore, other: BoxScore, shots: list[Any], conceded: list[Any]
) -> dict[str, float | None]:
    """A sum of some eighty shots is as good as normal, so a mean and a deviation describe it."""
    keys = ("deserved_points", "deserved_sd", "deserved_margin", "margin_sd", "win_chance")
    if not prices.is_valued:
        return dict.fromkeys(keys)
    points = own.score - prices.making(shots)
    margin = points - (other.score - prices.making(conceded))
    margin_sd = prices.making_sd(shots + conceded)
    # Without free throws, the score from the field does not tell who won.
    is_known = own.turnovers is not None and margin_sd > 0
    win_chance = NormalDist().cdf(margin / margin_sd) if is_known else None
    figures = points, prices.making_sd(shots), margin, margin_sd, win_chance
    return dict(zip(keys, figures, strict=True))


def _warnings(doubts: list[str], is_logged: bool, is_valued: bool) -> list[str]:
    warnings = [f"In doubt about this game: {'; '.join(doubts)}."] if doubts else []
    if not is_logged:
        warnings.append(
            "This home holds no play-by-play of this game, so free throws, turnovers, rebounds and "
            "line-ups are unknown. `nba-shots run DATA` reads it, if it is in that folder."
        )
    if not is_valued:
        warnings.append(
            "This game's shots have not all been valued, so it has no deserved score. "
            "`nba-shots run DATA` values them, once it has enough games to train a shot model."
        )
    return warnings
