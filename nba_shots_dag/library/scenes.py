"""Scoring a researcher's own scenes, by the same steps as the pipeline's shots."""

from typing import Any

import pandas as pd

from nba_shots_dag.basketball.competition import Competition, competition_named
from nba_shots_dag.basketball.frames import OPTIONAL_COLUMNS, REQUIRED_COLUMNS, from_frames
from nba_shots_dag.basketball.tracking import Team, Tracking
from nba_shots_dag.errors import NbaShotsError, UnusableGameError
from nba_shots_dag.graphs.build import build_graphs
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model.chances import shot_chances
from nba_shots_dag.possessions.shot_touches import add_touches
from nba_shots_dag.shots import doubts
from nba_shots_dag.shots.releases import OK
from nba_shots_dag.shots.scenes import release_scenes
from nba_shots_dag.storage.models import StoredModel
from nba_shots_dag.threads import one_thread
from nba_shots_dag.warehouse.reader import Warehouse

# These are faults in a vendor's tracking, but a researcher may mean a still scene.
_MEANT = {doubts.SHORT_LEAD_UP, doubts.FROZEN}
_DESCRIBED = ["scene", "shooter_id", "shot_distance_ft", "closest_defender_ft", "points", "doubts"]
_CHANCES = ["p_make", "p_foul", "p_offensive_rebound"]
_NEEDED = (*REQUIRED_COLUMNS, "has_ball", "basket")


def predict_scenes(
    warehouse: Warehouse, scenes: pd.DataFrame, competition: str | None
) -> pd.DataFrame:
    """A scene with doubts gets no chances, as in the pipeline."""
    warehouse.require_model()
    lacking = [name for name in _NEEDED if name not in scenes]
    if lacking or scenes.empty:
        what = f"column {lacking[0]}" if lacking else "rows"
        raise NbaShotsError(f"The scenes have no {what}. Lay them out like those of `frames`.")
    for column in scenes.columns.intersection([*_NEEDED, *OPTIONAL_COLUMNS]):
        cells = scenes[column].dropna()
        for cell in cells[pd.to_numeric(cells, "coerce").isna()][:1]:
            raise NbaShotsError(f"The scenes' {column} holds {cell!r}. Give numbers, also for ids.")
    stored = StoredModel.in_home(warehouse.home, str(warehouse.provenance.quality_model_id))
    games = warehouse.table("SELECT game_id, competition FROM games WHERE status = 'ok'")
    players = warehouse.table("SELECT player_id, position FROM players")
    scenes = scenes.assign(scene=scenes.get("scene", 0), game_id=scenes.get("game_id", ""))
    shots, graphs = [], []
    for number, (name, rows) in enumerate(scenes.groupby("scene", sort=False, dropna=False)):
        try:
            game_id = _only(rows["game_id"], "game_id")
            rules = _competition(games, game_id, competition)
            tracking, shot = _release(rows, game_id, rules, players)
        except UnusableGameError as error:
            raise NbaShotsError(f"Scene {name}: {error}") from error
        shots.append(shot.assign(scene=[name], event_id=number))
        graphs.append(build_graphs(tracking, shots[-1], stored.graph_settings))
    described, sound = pd.concat(shots, ignore_index=True), ShotGraphs.concatenate(graphs)
    model = stored.load()
    with one_thread():
        chances = shot_chances(model.chances(sound)).set_index("event_id")
    return described[_DESCRIBED].join(chances[_CHANCES])


def _competition(games: pd.DataFrame, game_id: str, named: str | None) -> Competition:
    held = sorted(games["competition"].unique())
    names = [named] if named else games["competition"][games["game_id"] == game_id].tolist() or held
    if len(names) > 1 or names[0] not in held:
        raise UnusableGameError("its competition is not known", f"Pass one of {held}")
    return competition_named(names[0])


def _release(
    rows: pd.DataFrame, game_id: str, competition: Competition, players: pd.DataFrame
) -> tuple[Tracking, pd.DataFrame]:
    """The scene as a game whose last frame is a release, and that shot's row."""
    holders = rows[rows["has_ball"].eq(True) & rows["player_id"].notna()]
    last = holders[holders["unix_ms"] == holders["unix_ms"].max()]
    shooter_id = int(_only(last["player_id"], "shooter (the last player with has_ball)"))
    team_id, basket = (int(_only(last[name], f"{name} for him")) for name in ("team_id", "basket"))
    opponent_id = int(_only(rows["team_id"][rows["team_id"] != team_id], "defending team_id"))
    tracking = from_frames(
        rows,
        *(Team(each, "", "") for each in (team_id, opponent_id)),
        game_id=game_id,
        game_date="",
        roster=players,
        competition=competition,
        season="",
        playoffs=False,
    )
    if basket not in (0, 1) or shooter_id not in tracking.player_ids[-1]:
        cause = "its shooter lacks a basket of 0 or 1, or a position in the last frame"
        raise UnusableGameError(cause, "End the scene at his release")
    shot = pd.DataFrame(
        {"game_id": [game_id], "event_id": 0, "status": OK, "made": False, "basket": basket}
        | {"shooter_id": shooter_id, "team_id": team_id, "opponent_id": opponent_id}
        | {"frame": len(tracking) - 1, "release_unix_ms": tracking.unix_ms[-1]}
    )
    shot = shot.join(release_scenes(tracking, shot))
    court, (x_ft, y_ft) = competition.court, (shot["x_ft"], shot["y_ft"])
    shot["points"] = 2 + (court.behind_line_ft(x_ft, y_ft) > 0)
    off_court = [doubts.OFF_THE_COURT] * int(doubts.is_off_the_court(x_ft, y_ft, court).item())
    shot["doubts"] = [[d for d in shot["doubts"].item() if d not in _MEANT] + off_court]
    return tracking, add_touches(shot, tracking, None)


def _only(values: pd.Series, what: str) -> Any:
    distinct = values.dropna().unique()
    if len(distinct) != 1:
        raise UnusableGameError(
            f"it needs one {what}, and has {len(distinct)}",
            "Mend its rows, or tell several scenes apart by a column `scene`",
        )
    return distinct[0]
