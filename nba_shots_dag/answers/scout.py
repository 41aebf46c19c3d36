"""One page on a team: the kinds of play that it creates and concedes most."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nba_shots_dag.answers.charts import shot_chart
from nba_shots_dag.answers.credit import ratings_of
from nba_shots_dag.answers.names import Named, NotFoundError, find_team
from nba_shots_dag.answers.play_kinds import cluster_plays, describe, name_kinds
from nba_shots_dag.answers.replay import replay
from nba_shots_dag.answers.samples import FEW_TEAM_SHOTS, Sample
from nba_shots_dag.answers.seasons import IN_SEASON, choose_season, seasons_where
from nba_shots_dag.answers.shots import SOUND, moment, records, shots_where
from nba_shots_dag.basketball.season import Season
from nba_shots_dag.ratings.definitions import TEAM
from nba_shots_dag.reports.court_svg import court_drawing, line_path
from nba_shots_dag.reports.page import render_page
from nba_shots_dag.warehouse.reader import Warehouse

KINDS_SHOWN, CLIPS, RATINGS_SHOWN = 4, 3, 2
PICTURED_S, PICTURED_SPOTS, PICTURED_DEPTH_FT = 2.5, 150, 32.75
SIDES = {"attack": "team_id", "defence": "opponent_id"}


@dataclass(frozen=True)
class ScoutingReport:
    team: Named
    season: Season
    samples: dict[str, Sample]
    kinds: pd.DataFrame
    """One row per side and kind of play, commonest first. The page shows each side's first four."""
    warnings: list[str]
    page: str


def scout(
    warehouse: Warehouse, team: str | int, *, season: str | None = None, replays_at: str = ""
) -> ScoutingReport:
    """Kinds are clustered over all teams' shots, so that a team's shares compare with the league's.

    Only the shots of one `season` count: by default, the team's latest. Given `replays_at`, each
    clip also links to that address followed by its GAME:EVENT.
    """
    found = find_team(warehouse, team)
    warehouse.require_model()
    known = seasons_where(warehouse, f"{SOUND} AND $id IN (team_id, opponent_id)", id=found.id)
    chosen = choose_season(known, season, found.name)
    league, vectors = _league_plays(warehouse, chosen)
    if not all((league[column] == found.id).any() for column in SIDES.values()):
        raise NotFoundError(
            f"The model has not seen tracked shots both by and against {found.name} in the "
            f"{chosen}. Add games of theirs, and run the pipeline again."
        )
    league = _with_kinds(league, vectors, chosen)
    sides = {side: league[league[column] == found.id] for side, column in SIDES.items()}
    samples = {side: Sample(len(p), p["game_id"].nunique()) for side, p in sides.items()}
    warnings = min(samples.values()).warnings("this report", FEW_TEAM_SHOTS)
    kinds = {side: _kinds(plays, league) for side, plays in sides.items()}
    context = {
        "team": found,
        "season": chosen,
        "warnings": warnings,
        "dates": pd.concat(sides.values())["date"].agg(["min", "max"]).tolist(),
        "with_free_throws": league["with_free_throws"].any(),
        "league_kinds": league["kind"].nunique(),
        "court": court_drawing(chosen.court, 0.5, PICTURED_DEPTH_FT),
        "replays_at": replays_at,
        "moment": moment,
        "sides": {
            side: {
                "chart": shot_chart(warehouse, SIDES[side], found.id, chosen),
                "ratings": ratings_of(warehouse, chosen, TEAM, found.id, side)[:RATINGS_SHOWN],
                **_section(warehouse, plays, kinds[side]),
            }
            for side, plays in sides.items()
        },
    }
    page = render_page("scout.html", context, **warehouse.provenance.banners)
    rows = pd.concat(kinds, names=["side"]).reset_index("side").reset_index(drop=True)
    return ScoutingReport(found, chosen, samples, rows.assign(**chosen._asdict()), warnings, page)


def _league_plays(warehouse: Warehouse, season: Season) -> tuple[pd.DataFrame, np.ndarray]:
    """A season's scored shots, and their embeddings."""
    condition = f"{SOUND} AND {IN_SEASON}"
    keys, vectors = warehouse.vectors(
        f"""FROM situation_embeddings SEMI JOIN shot_quality USING (game_id, event_id)
        SEMI JOIN (FROM shots WHERE {condition}) USING (game_id, event_id)
        ORDER BY game_id, event_id""",
        "embedding",
        **season._asdict(),
    )
    return keys.merge(shots_where(warehouse, condition, **season._asdict())), vectors


def _with_kinds(plays: pd.DataFrame, vectors: np.ndarray, season: Season) -> pd.DataFrame:
    """Each play with its kind, the most typical of each first."""
    plays = plays.join(cluster_plays(vectors))
    plays = plays.assign(**name_kinds(plays, season.court))
    return plays.sort_values(["fits_name", "from_centre"], ascending=[False, True])


def _points(plays: pd.DataFrame) -> dict[str, float]:
    """Per shot, and only `full_expected_points` has free throws.

    The margin is how far luck alone moves `actual_points`, 19 times in 20.
    """
    variance = plays["points"] ** 2 * plays["p_make"] * (1 - plays["p_make"])
    return {
        "full_expected_points": plays["full_expected_points"].mean(),
        "expected_points": plays["expected_points"].mean(),
        "actual_points": (plays["points"] * plays["made"]).mean(),
        "luck_margin": 1.96 * np.sqrt(variance.sum()) / len(plays),
    }


def _kinds(plays: pd.DataFrame, league: pd.DataFrame) -> pd.DataFrame:
    league_shares = league["kind"].value_counts(normalize=True)
    rows = [
        {
            "kind": kind,
            "description": describe(of_kind),
            "shots": len(of_kind),
            "games": of_kind["game_id"].nunique(),
            "share": len(of_kind) / len(plays),
            "league_share": league_shares[kind],
            **_points(of_kind),
            "shooters": ", ".join(
                f"{name} ({shots})" for name, shots in of_kind["shooter"].value_counts()[:2].items()
            ),
            "clips": of_kind["shot"][:CLIPS].tolist(),
        }
        for kind, of_kind in plays.groupby("kind")
    ]
    return pd.DataFrame(rows).sort_values(["shots", "kind"], ascending=[False, True])


def _section(warehouse: Warehouse, plays: pd.DataFrame, kinds: pd.DataFrame) -> dict[str, Any]:
    cards = []
    for kind in records(kinds[:KINDS_SHOWN]):
        of_kind = plays[plays["kind"] == kind["kind"]]
        spots = of_kind.sort_values("shot")[["x_ft", "y_ft"]].round(1).to_numpy()
        shown = {
            "clips": records(of_kind[:CLIPS]),
            "spots": spots[:: len(spots) // PICTURED_SPOTS + 1].tolist(),
            "movers": _movers(replay(warehouse, kind["clips"][0])),
        }
        cards.append(kind | shown)
    # In standard errors, taking shots as independent; three keeps chance out among a dozen kinds.
    usual = kinds["league_share"]
    surprise = (kinds["share"] - usual) / np.sqrt(usual * (1 - usual) / len(plays))
    unusual = kinds.loc[surprise[surprise.abs() > 3].abs().nlargest(2).index]
    return {"cards": cards, "unusual": records(unusual)}


def _movers(play: dict[str, Any]) -> list[dict[str, Any]]:
    """Everyone's way to the release, in drawing order: the shooter and the ball on top."""
    times_s = np.array(play["times_s"])
    before = (times_s >= -PICTURED_S) & (times_s <= 0)
    movers = [*reversed(play["players"]), {"role": "ball", "path": play["ball"]}]
    paths = [np.array(mover["path"])[before, :2] for mover in movers]
    return [
        {"role": mover["role"], "path": line_path(path), "end": path[-1].tolist()}
        for mover, path in zip(movers, paths, strict=True)
    ]
