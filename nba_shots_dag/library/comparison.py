"""A researcher's predictions against the stored models'."""

import pandas as pd

from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.model.calibration import squared_errors
from nba_shots_dag.model.comparison import RECOMMENDED, SHOT_KEY, brier_gain
from nba_shots_dag.warehouse.reader import Warehouse

_STORED = f"""
SELECT competition, model, game_id, event_id, p_make, made FROM (
    FROM predictions UNION ALL BY NAME SELECT *, '{RECOMMENDED}' AS model FROM shot_quality
) JOIN shots USING (game_id, event_id)
"""
_COLUMNS = ["competition", "rival", "games", "shots", "brier", "rival_brier"]


def compare_predictions(warehouse: Warehouse, predictions: pd.DataFrame) -> pd.DataFrame:
    """A row for each competition and rival, the best rival first."""
    warehouse.require_model()
    stored = warehouse.table(_STORED)
    yours = _checked(predictions, warehouse.table("SELECT game_id, event_id FROM shots"))
    rows = []
    for (competition, name), rival in stored.merge(yours[SHOT_KEY]).groupby(
        ["competition", "model"]
    ):
        own = rival.drop(columns="p_make").merge(yours)
        briers = (squared_errors(each["made"], each["p_make"]).mean() for each in (own, rival))
        sizes = own["game_id"].nunique(), len(own)
        rows.append((competition, name, *sizes, *briers, *brier_gain(own, rival)))
    if not rows:
        raise NbaShotsError("None of the predictions is of a sound shot, as in `shot_quality`.")
    table = pd.DataFrame(rows, columns=[*_COLUMNS, "gain", "gain_lower", "gain_upper"])
    return table.sort_values(["competition", "rival_brier"], ignore_index=True)


def _checked(predictions: pd.DataFrame, shots: pd.DataFrame) -> pd.DataFrame:
    if lacking := [name for name in (*SHOT_KEY, "p_make") if name not in predictions]:
        raise NbaShotsError(f"The predictions have no column {lacking[0]}. Add it.")
    rows = pd.DataFrame(
        {"game_id": predictions["game_id"].astype(str)}
        | {name: pd.to_numeric(predictions[name], "coerce") for name in ("event_id", "p_make")}
    )
    known = pd.MultiIndex.from_frame(rows[SHOT_KEY]).isin(pd.MultiIndex.from_frame(shots))
    faults = {
        "is not in this home. Keep game ids as text, with their leading zeros": ~known,
        "is there twice. Give one model's predictions at a time": rows.duplicated(SHOT_KEY),
        "has no p_make from 0 to 1. Mend or drop it": ~rows["p_make"].between(0, 1).fillna(False),
    }
    for fault, holds in faults.items():
        for game_id, event_id in predictions.loc[list(holds), SHOT_KEY].to_numpy()[:1]:
            raise NbaShotsError(f"Shot {game_id}:{event_id} of the predictions {fault}.")
    return rows
