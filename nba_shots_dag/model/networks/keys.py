"""Which networks a shot model is made of."""

from typing import NamedTuple

from nba_shots_dag.model.settings import ModelSettings


class NetworkKey(NamedTuple):
    fold: int | None  # the fold held out; None trains on every game
    loss: str
    member: int

    @property
    def model(self) -> str:
        """The name under which its predictions are stored."""
        return f"gnn_{self.loss}"


def embedding_network(settings: ModelSettings, fold: int | None = None) -> NetworkKey:
    """The final network, or the one trained like it without `fold`."""
    return NetworkKey(fold, "brier" if "brier" in settings.losses else settings.losses[0], 0)


def fold_networks(settings: ModelSettings, fold: int) -> list[NetworkKey]:
    return [
        NetworkKey(fold, loss, member)
        for loss in settings.losses
        for member in range(settings.members)
    ]
