"""The home's shot models. A model's folder never changes; one file says which is the champion."""

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import pandas as pd

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.errors import InputError
from nba_shots_dag.graphs.settings import GraphSettings
from nba_shots_dag.home import Home, read_json, write_json

if TYPE_CHECKING:
    from nba_shots_dag.model.checks import Check
    from nba_shots_dag.model.shot_model import ShotModel

# Raise it only if today's code can no longer run the stored models. They then leave the running.
MODEL_FORMAT = "2.2"


@dataclass(frozen=True)
class StoredModel:
    """A folder under `models/`. Its card is written last, so a folder with one is whole."""

    folder: Path

    @classmethod
    def in_home(cls, home: Home, model_id: str) -> "StoredModel":
        return cls(home.models / model_id)

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def card_file(self) -> Path:
        return self.folder / "card.json"

    @property
    def predictions_file(self) -> Path:
        return self.folder / "predictions.parquet"

    @property
    def chances_file(self) -> Path:
        """Every head's held-out chances on its training games. Models of format 1 have none."""
        return self.folder / "chances.parquet"

    @property
    def earlier_shots_file(self) -> Path:
        """The `learned_shots` of the model that it started from, if any."""
        return self.folder / "earlier_shots.parquet"

    @property
    def figures(self) -> Path:
        return self.folder / "figures"

    @property
    def checkpoints(self) -> Path:
        """The fits that are finished, for as long as the model is not."""
        return self.folder / "checkpoints"

    @property
    def is_whole(self) -> bool:
        """Cards of format 1 list no sizes."""
        return (
            self.card_file.exists() and self.card.get("sizes", {}).items() <= self.sizes().items()
        )

    def files(self) -> list[Path]:
        """Those that predicting needs."""
        return [*self.folder.glob("[!.]*.parquet"), *self.folder.glob("model/[!.]*")]

    def sizes(self) -> dict[str, int]:
        return {file.name: file.stat().st_size for file in self.files()}

    @cached_property
    def card(self) -> dict[str, Any]:
        """Its settings, the games that it trained on, its scores, checks and warnings."""
        card = read_json(self.card_file)
        if card is None:
            raise InputError(self.folder, "this model is gone", "Run again to train a new one")
        return card

    @property
    def graph_settings(self) -> GraphSettings:
        """How graphs must be built for this model, whatever the settings say today."""
        return msgspec.convert(self.card["graphs"], GraphSettings)

    @property
    def competitions(self) -> list[str]:
        """Those that it trained on and scores. Format 1 knew only the NBA."""
        return self.card["model"].get("competitions", [NBA.name])

    @property
    def checks(self) -> list["Check"]:
        from nba_shots_dag.model.checks import Check

        return [Check(**check) for check in self.card["checks"]]

    def predictions(self) -> pd.DataFrame:
        """The held-out predictions of its training shots, with `made` and `points`."""
        return pd.read_parquet(self.predictions_file)

    def learned_shots(self) -> pd.DataFrame:
        """Key, `points` and `made` of each shot that it learned from, in whichever home."""
        files = filter(Path.exists, (self.predictions_file, self.earlier_shots_file))
        columns = ["game_id", "event_id", "points", "made"]
        return pd.concat(pd.read_parquet(file, columns=columns) for file in files).drop_duplicates()

    def load(self) -> "ShotModel":
        from nba_shots_dag.model.shot_model import ShotModel

        return ShotModel.load(self.folder / "model")


@dataclass(frozen=True)
class Decision:
    """What came of one attempt to train. `trained` is false when there were too few games."""

    model_id: str
    recipe: str
    trained: bool
    took_over: bool
    reason: str


def decisions(home: Home) -> list[Decision]:
    """Oldest first. Those whose model is deleted or damaged no longer count."""
    recorded = (Decision(**decision) for decision in read_json(_decisions_file(home)) or [])
    return [
        decision
        for decision in recorded
        if not decision.trained or StoredModel.in_home(home, decision.model_id).is_whole
    ]


def record_decision(home: Home, decision: Decision) -> None:
    """One atomic write both keeps the decision and, if the model took over, crowns it."""
    write_json(_decisions_file(home), [dataclasses.asdict(d) for d in (*decisions(home), decision)])


def champion(home: Home) -> StoredModel | None:
    winners = [decision.model_id for decision in decisions(home) if decision.took_over]
    return StoredModel.in_home(home, winners[-1]) if winners else None


def _decisions_file(home: Home) -> Path:
    return home.models / f"decisions-{MODEL_FORMAT}.json"
