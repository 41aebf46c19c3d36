"""The tables in JSON, as stats.nba.com returns them and as pandas saves them."""

from collections.abc import Iterator
from typing import Any

Row = list[Any] | dict[str, Any]


def tables_in(node: Any) -> Iterator[tuple[list[str], list[Row]]]:
    """The header and rows of every table. A row is a list, or an object that may lack keys."""
    match node:
        case {"headers": list(header), "rowSet": list(rows)} | {
            "columns": list(header),
            "data": list(rows),
        } if _all_are(list, rows):
            yield [str(name) for name in header], rows
        case {"resultSets": list(result_sets)}:
            for result_set in result_sets:
                yield from tables_in(result_set)
        case {"resultSets": inner} | {"resultSet": inner} | {"schema": _, "data": inner}:
            yield from tables_in(inner)
        case {"game": {"gameId": game_id, "actions": list(actions)}} if _all_are(dict, actions):
            rows = [{"gameId": game_id, **action} for action in actions]
            yield _keys(rows) or ["gameId", "period"], rows
        case [dict(), *_] if _all_are(dict, node):
            yield _keys(node), node
        case dict() if node and _all_are(dict, node.values()):
            yield from _pandas_table(node)
        case dict():  # As nba_api's get_normalized_json: a list of rows under each table's name.
            for rows in node.values():
                if isinstance(rows, list):
                    yield from tables_in(rows)


def _pandas_table(node: dict[str, dict[str, Any]]) -> Iterator[tuple[list[str], list[Row]]]:
    """`to_json()` nests each column's cells by row, and `orient="index"` the other way round."""
    if all(map(str.isdigit, node)):
        yield from tables_in(list(node.values()))
        return
    rows: dict[str, Any] = {}
    for name, cells in node.items():
        for label, cell in cells.items():
            rows.setdefault(label, {})[name] = cell
    yield list(node), list(rows.values())


def _keys(rows: list[Any]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _all_are(kind: type, items: Any) -> bool:
    return all(isinstance(item, kind) for item in items)
