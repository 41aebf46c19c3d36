"""All that is worked out about a champion for its report, stored so that the report only draws."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from nba_shots_dag.atomic import replacing
from nba_shots_dag.graphs.shot_graphs import ShotGraphs
from nba_shots_dag.model.calibration import brier_parts, reliability_table, score_table
from nba_shots_dag.model.chances import make_predictions
from nba_shots_dag.model.checks import CHECKS, Check
from nba_shots_dag.model.comparison import (
    RECOMMENDED,
    SHOT_KEY,
    comparison_table,
    of_model,
    with_outcomes,
)
from nba_shots_dag.model.explaining import maps
from nba_shots_dag.model.judging import lost_shots
from nba_shots_dag.model.judging.breakdowns import breakdowns
from nba_shots_dag.model.judging.competitions import competition_scores, rival_scores
from nba_shots_dag.model.judging.head_accuracy import head_calibration, head_scores
from nba_shots_dag.model.targets import MAKE
from nba_shots_dag.model.trust_players import FEWEST_PLAYERS, FEWEST_SHOTS

if TYPE_CHECKING:
    from nba_shots_dag.model.shot_model import ShotModel

PAIRS = (
    (RECOMMENDED, "constant"),
    (RECOMMENDED, "logistic"),
    (RECOMMENDED, "shot_log"),
    (RECOMMENDED, "boosting"),
    ("gnn_brier", "boosting"),
    ("gnn_log_loss", "boosting"),
    ("gnn_brier", "gnn_log_loss"),
)
FEWEST_SHOTS_SHOWN = 30
# Each fold's network embeds every shot that is tested, and more would hardly narrow an interval.
MOST_TESTED_SHOTS = 12_000
_FACTS_FILE = "study.json"


@dataclass(frozen=True)
class Study:
    facts: dict[str, Any]
    tables: dict[str, pd.DataFrame]

    def save(self, folder: Path) -> None:
        """Write one Parquet file for each table, and `study.json`."""
        for name, table in self.tables.items():
            with replacing(folder / f"{name}.parquet") as scratch:
                table.to_parquet(scratch, index=False)
        with replacing(folder / _FACTS_FILE) as scratch:
            scratch.write_text(json.dumps({"facts": self.facts, "tables": list(self.tables)}))

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = json.loads((folder / _FACTS_FILE).read_bytes())
        tables = {name: pd.read_parquet(folder / f"{name}.parquet") for name in stored["tables"]}
        return cls(stored["facts"], tables)


def study_model(
    *,
    model: "ShotModel",
    graphs: ShotGraphs,
    chances: pd.DataFrame,
    targets: pd.DataFrame,
    shots: pd.DataFrame,
    situation_embeddings: pd.DataFrame,
    shooter_embeddings: pd.DataFrame,
    team_embeddings: pd.DataFrame,
    players: pd.DataFrame,
    teams: pd.DataFrame,
    warnings: Sequence[str],
    checks: Sequence[Check],
) -> Study:
    """Judge `model` by its held-out `chances` for `graphs`, and test and map its embeddings.

    The graphs have these `targets`. The other tables are as in the warehouse.
    """
    from nba_shots_dag.model.evidence import gather_evidence

    predictions = make_predictions(chances, shots)
    attempts = shots[shots["game_id"].isin(predictions["game_id"])].reset_index(drop=True)
    predictions = with_outcomes(predictions[[*SHOT_KEY, "model", "p_make"]], attempts)
    scored = attempts.merge(of_model(predictions)[[*SHOT_KEY, "p_make"]], on=SHOT_KEY)
    games = set(attempts["game_id"])
    shots_per_game = len(attempts) / (2 * len(games))
    tested = _tested_shots(scored)
    is_tested = (targets[MAKE].notna() & targets["game_id"].isin(tested["game_id"])).to_numpy()
    evidence = vars(gather_evidence(model, graphs[is_tested], targets[is_tested])).copy()
    regulars = shooter_embeddings[shooter_embeddings["shots"] >= FEWEST_SHOTS_SHOWN]
    facts = {
        "games": len(games),
        "untrained_games": len(games - set(model.training_games)),
        "attempts": len(attempts),
        "shots": len(scored),
        "shots_per_game": shots_per_game,
        "warnings": list(warnings),
        "checks": [
            asdict(check) | {"passed": bool(check.passed), "claim": CHECKS[check.name]}
            for check in checks
        ],
        "tested": {
            "competition": tested["competition"].iloc[0],
            "games": tested["game_id"].nunique(),
        },
        "blind_to_roster": model.network.heads is not None,
        "explained_shots": evidence.pop("explained_shots"),
        "halves": {"fewest_shots": FEWEST_SHOTS, "fewest_players": FEWEST_PLAYERS},
        "fewest_shots_shown": FEWEST_SHOTS_SHOWN,
        "reweighted": {
            rival: lost_shots.reweighted_gain(attempts, predictions, rival)
            for rival in ("constant", "boosting")
        },
    }
    tables = {
        "team_names": teams[["team_id", "abbreviation"]],
        **_accuracy(predictions, scored, shots_per_game),
        "competitions": competition_scores(scored),
        "rivals": rival_scores(scored),
        "head_scores": head_scores(chances, targets),
        "head_calibration": head_calibration(chances, targets),
        "reasons": lost_shots.losses_by_reason(attempts),
        "kinds": lost_shots.losses_by_kind(attempts),
        "skews": lost_shots.skews(attempts),
        **{f"{name}_test": table for name, table in evidence.items()},
        "situation_map": maps.situation_map(
            situation_embeddings.merge(tested[[*SHOT_KEY, "points", "p_make"]])
        ),
        "shooter_maps": maps.season_maps(regulars.merge(players[["player_id", "position"]])),
        "team_maps": maps.season_maps(team_embeddings, "side"),
    }
    return Study(facts, tables)


def _tested_shots(scored: pd.DataFrame) -> pd.DataFrame:
    """Whole games, drawn by lot, of the largest competition: plays are not compared across two."""
    own = scored[scored["competition"] == scored["competition"].mode()[0]]
    sizes = own.groupby("game_id").size().sample(frac=1, random_state=0)
    return own[own["game_id"].isin(sizes.index[sizes.cumsum() <= MOST_TESTED_SHOTS])]


def _accuracy(
    predictions: pd.DataFrame, scored: pd.DataFrame, shots_per_game: float
) -> dict[str, pd.DataFrame]:
    scores = score_table(predictions)
    models = list(scores["model"])
    parts = [brier_parts(*of_model(predictions, m)[["made", "p_make"]].T.values) for m in models]
    pairs = [pair for pair in PAIRS if set(pair) <= set(models)]
    return {
        "scores": scores.join(pd.DataFrame(parts)),
        "reliability": reliability_table(predictions),
        "comparisons": comparison_table(predictions, pairs, shots_per_game),
        "breakdowns": pd.concat(breakdowns(scored), names=["by"]).reset_index("by"),
    }
