"""Reading a user's Parquet file, with the column names and the limits of any other table."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from nba_shots_dag.errors import InputError
from nba_shots_dag.sources.files.archive import unpack
from nba_shots_dag.sources.files.read_table import EXPORT_AGAIN, letters

# Three hours at 30 frames a second make 3.6 million rows of players and ball.
MAX_ROWS = 5_000_000


def read_parquet(path: Path, known: Sequence[str]) -> pd.DataFrame:
    """The `known` columns that it has. The index counts rows from 1, for messages."""
    spelling = {letters(name): name for name in known}
    try:
        file = pq.ParquetFile(pa.BufferReader(unpack(path)))
        if (rows := file.metadata.num_rows) > MAX_ROWS:
            cause = f"it has {rows:,} rows, and the limit is {MAX_ROWS:,}"
            raise InputError(path, cause, "Keep one game to a file")
        names = {n: spelling[letters(n)] for n in file.schema_arrow.names if letters(n) in spelling}
        table = file.read(list(names), use_threads=False)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(path, f"it is not sound Parquet ({error})", EXPORT_AGAIN) from None
    if table.num_columns != len(set(names.values())):
        raise InputError(path, "two of its columns have one name", "Delete or rename one of them")
    cells = {names[field.name]: _plain(path, field, table[field.name]) for field in table.schema}
    return pd.DataFrame(cells).set_axis(pd.RangeIndex(1, table.num_rows + 1, name="row"))


def _plain(path: Path, field: pa.Field, column: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_nested(field.type):
        cause = f"its column {field.name} holds lists or records"
        raise InputError(path, cause, "Put one plain value in each cell")
    # As floats, long ids beside an empty cell would lose their last digits.
    is_whole = pa.types.is_integer(field.type)
    values = column.to_pandas(types_mapper=pd.ArrowDtype if is_whole else None)
    return values.mask(values == "") if pd.api.types.is_string_dtype(values) else values
