"""Dagster's SQLite event log, with connections that stay open. `dagster.yaml` names it.

Dagster's own makes a new engine for every query. A season's backfill logs ten thousand events, and
would spend more time on that than on the games.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import sqlalchemy
from dagster._core.storage.event_log.sqlite.sqlite_event_log import SqliteEventLogStorage

_BUSY_WAIT_S = 60


class PooledEventLog(SqliteEventLogStorage):
    def __init__(self, base_dir: str, inst_data: Any = None) -> None:
        """`base_dir` is Dagster's home, in which the files lie where its own log keeps them."""
        self._engine = lru_cache(maxsize=8)(self._new_engine)
        super().__init__(str(Path(base_dir, "history", "runs")), inst_data)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "PooledEventLog":
        return cls(config_value["base_dir"], inst_data)

    @contextmanager
    def _connect(self, shard: str) -> Iterator[sqlalchemy.Connection]:
        with self._engine(shard).begin() as connection:
            yield connection

    def _new_engine(self, shard: str) -> sqlalchemy.Engine:
        with super()._connect(shard):  # It makes the tables of a new file.
            address = self.conn_string_for_shard(shard)
        return sqlalchemy.create_engine(address, connect_args={"timeout": _BUSY_WAIT_S})

    def dispose(self) -> None:
        self._engine.cache_clear()
        super().dispose()
