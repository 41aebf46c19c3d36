"""One open warehouse, for answering any number of questions."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from nba_shots_dag.errors import InputError
from nba_shots_dag.home import Home, default_home
from nba_shots_dag.warehouse.connection import connect

# An answer made of `rows` alone never waits the half second that pandas takes to load.
if TYPE_CHECKING:
    import numpy as np
    import pandas as pd


@dataclass(frozen=True)
class Provenance:
    simulated: bool
    quality_model_id: str | None
    embedding_model_id: str | None
    failed_checks: list[str]

    @property
    def banners(self) -> dict[str, Any]:
        """What every page must say at its top, as `render_page` takes it."""
        return {"simulated": self.simulated, "failed_checks": self.failed_checks}


class Warehouse:
    """A home's warehouse as it was when opened, even if it is rebuilt meanwhile.

    Use it in a `with` block, from one thread.
    """

    def __init__(self, home: Home | Path | str | None = None) -> None:
        self.home = home if isinstance(home, Home) else Home(Path(home or default_home()))
        self._connection = connect(self.home)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def table(self, sql: str, **parameters: Any) -> "pd.DataFrame":
        """The result of a query with `$name` parameters."""
        return self._connection.execute(sql, parameters).df()

    def rows(self, sql: str, **parameters: Any) -> list[dict[str, Any]]:
        """The same as plain Python values, with None for NULL."""
        result = self._connection.execute(sql, parameters)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def vectors(
        self, sql: str, column: str, **parameters: Any
    ) -> "tuple[pd.DataFrame, np.ndarray]":
        """A result's other columns, and its `column` of vectors as one matrix."""
        import pyarrow as pa

        result = pa.table(self._connection.sql(sql, params=parameters))
        vectors = result[column].combine_chunks()
        matrix = vectors.flatten().to_numpy().reshape(len(vectors), vectors.type.list_size)
        return result.drop_columns(column).to_pandas(), matrix

    @cached_property
    def provenance(self) -> Provenance:
        (row,) = self.rows("SELECT simulated, quality_model_id, embedding_model_id FROM provenance")
        failed = self.rows("SELECT detail FROM model_checks WHERE NOT passed ORDER BY name")
        return Provenance(**row, failed_checks=[check["detail"] for check in failed])

    def require_model(self) -> None:
        """Refuse a home whose shots no model has scored and embedded."""
        if not (self.provenance.embedding_model_id and self.provenance.quality_model_id):
            raise InputError(
                self.home.root,
                "there is no shot model here yet",
                "Train one with `nba-shots run DATA` on a folder of tracked games",
            )
