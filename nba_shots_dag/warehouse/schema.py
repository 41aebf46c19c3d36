"""How a table of the warehouse is declared, and how a stage writes its share of one."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from nba_shots_dag.atomic import replacing

# Becomes FLOAT[d] in the warehouse, where d is the width of the model that made the vectors.
VECTOR = "FLOAT[]"

ARROW_TYPES = {
    "TEXT": pa.string(),
    "INTEGER": pa.int32(),
    "BIGINT": pa.int64(),
    "DOUBLE": pa.float64(),
    "BOOLEAN": pa.bool_(),
    "DATE": pa.date32(),
    "TEXT[]": pa.list_(pa.string()),
    "BIGINT[]": pa.list_(pa.int64()),
    VECTOR: pa.list_(pa.float32()),
}


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    comment: str
    bounds: tuple[float, float] | None = None
    """The least and the most that is physically possible."""
    values: tuple[str, ...] = ()
    """The only texts allowed, if there is such a list."""


@dataclass(frozen=True)
class Table:
    """The warehouse holds every file of this table in the stages' results, sorted by `key`."""

    name: str
    comment: str
    key: tuple[str, ...]
    columns: tuple[Column, ...]

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]

    def path(self, folder: Path) -> Path:
        return folder / f"{self.name}.parquet"

    def write(self, folder: Path, rows: pd.DataFrame) -> None:
        """Store the declared columns of `rows` with the declared types. NaN becomes NULL."""
        arrays = {column.name: _to_arrow(rows[column.name], column) for column in self.columns}
        with replacing(self.path(folder)) as scratch:
            pq.write_table(pa.table(arrays), scratch)

    def read(self, *folders: Path) -> pd.DataFrame:
        """The rows in `folders`. Whole numbers and booleans that may be NULL keep their type."""
        table = self.read_arrow(*folders)
        return pd.DataFrame({name: _to_pandas(table[name]) for name in self.column_names})

    def read_arrow(self, *folders: Path) -> pa.Table:
        schema = pa.schema((column.name, ARROW_TYPES[column.type]) for column in self.columns)
        parts = [pq.ParquetFile(self.path(folder)).read(use_threads=False) for folder in folders]
        return pa.concat_tables([schema.empty_table(), *parts])


def _to_arrow(values: pd.Series, column: Column) -> pa.Array:
    arrow_type = ARROW_TYPES[column.type]
    if values.isna().all():
        return pa.nulls(len(values), arrow_type)
    return pa.array(values, from_pandas=True).cast(arrow_type)


def _to_pandas(values: pa.ChunkedArray) -> pd.Series:
    nullable = {
        pa.int32(): pd.Int32Dtype(),
        pa.int64(): pd.Int64Dtype(),
        pa.bool_(): pd.BooleanDtype(),
    }
    return values.to_pandas(types_mapper=nullable.get if values.null_count else None)
