"""How a table of the warehouse is declared, and how a stage writes its share of one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from nba_shots_dag.atomic import replacing
from nba_shots_dag.errors import NbaShotsError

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

    def among(self, folders: Iterable[Path]) -> list[Path]:
        """The folders that hold a share of this table."""
        return [folder for folder in folders if self.path(folder).exists()]

    def write(self, folder: Path, rows: pd.DataFrame) -> None:
        """Store the declared columns of `rows` with the declared types. NaN becomes NULL.

        Rows that repeat a key, or hold an impossible value, are refused.
        """
        table = pa.table({c.name: _to_arrow(rows[c.name], c) for c in self.columns})
        for fault in self._faults(table):
            raise NbaShotsError(f"The table {self.name} would {fault}. Check the input files.")
        with replacing(self.path(folder)) as scratch:
            pq.write_table(table, scratch)

    def read(self, *folders: Path) -> pd.DataFrame:
        """The rows in `folders`. Whole numbers and booleans that may be NULL keep their type."""
        table = self.read_arrow(*folders)
        return pd.DataFrame({name: _to_pandas(table[name]) for name in self.column_names})

    def read_arrow(self, *folders: Path) -> pa.Table:
        parts = (pq.ParquetFile(self.path(folder)).read(use_threads=False) for folder in folders)
        return pa.concat_tables([self._schema.empty_table(), *map(self.conform, parts)])

    def conform(self, rows: pa.Table) -> pa.Table:
        """Stored rows with today's columns. Those that an earlier release lacked are empty."""
        if rows.schema == self._schema:
            return rows
        for column in self.columns:
            if column.name not in rows.column_names:
                empty = pa.scalar([] if column.type == "TEXT[]" else None, ARROW_TYPES[column.type])
                rows = rows.append_column(column.name, pa.repeat(empty, len(rows)))
        return rows.select(self.column_names).cast(self._schema)

    @cached_property
    def _schema(self) -> pa.Schema:
        return pa.schema((column.name, ARROW_TYPES[column.type]) for column in self.columns)

    def _faults(self, rows: pa.Table) -> Iterator[str]:
        counts = rows.group_by(self.key, use_threads=False).aggregate([([], "count_all")])
        for repeated in counts.filter(pc.field("count_all") > 1).select(self.key)[:1].to_pylist():
            yield f"have two rows for {repeated}"
        for column in self.columns:
            values = rows[column.name]
            if column.bounds and values.null_count < len(values):
                (least, most), extremes = column.bounds, pc.min_max(values).as_py().values()
                for value in (value for value in extremes if not least <= value <= most):
                    yield f"hold {value:g} as {column.name}, which lies from {least:g} to {most:g}"
            if column.values:
                for value in set(values.unique().drop_null().to_pylist()) - set(column.values):
                    yield f"hold {value!r} as {column.name}, which is none of {column.values}"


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
