"""What assets show in Dagster's UI."""

import json

import dagster as dg
import pandas as pd

from nba_shots_dag.home import Home
from nba_shots_dag.pipeline.games import rejected_files
from nba_shots_dag.warehouse.schema import Table

PREVIEW_ROWS = 5


def preview(rows: pd.DataFrame, most: int = PREVIEW_ROWS) -> dg.MetadataValue:
    """The first rows as a table. Unlike Markdown, it shows users' text as it is."""
    records = json.loads(rows.head(most).to_json(orient="records", double_precision=4))
    return dg.MetadataValue.table(
        [dg.TableRecord(record) for record in records],
        dg.TableSchema([dg.TableColumn(name) for name in rows.columns]),
    )


def column_schema(table: Table) -> dict[str, dg.TableSchema]:
    """Metadata for an asset's definition that lists its table's columns."""
    columns = [dg.TableColumn(c.name, c.type, c.comment) for c in table.columns]
    return {"dagster/column_schema": dg.TableSchema(columns)}


def rejected_games_check(home: Home) -> dg.AssetCheckResult:
    """It covers the whole home, so that the latest range of games hides no earlier one."""
    rejected = rejected_files(home)
    listed = {"rejected": preview(rejected, most=len(rejected))}
    return warning_check(rejected.empty, f"{len(rejected)} game file(s) rejected.", metadata=listed)


def warning_check(
    passed: bool, detail: str, name: str | None = None, metadata: dict | None = None
) -> dg.AssetCheckResult:
    """A check whose failure stops nothing."""
    return dg.AssetCheckResult(
        passed=bool(passed),
        check_name=name,
        description=detail,
        metadata=metadata,
        severity=dg.AssetCheckSeverity.WARN,
    )
