"""SportVU documents small enough to write out by hand."""

import gzip
import json

import py7zr

HOME_ID, AWAY_ID = 1610612761, 1610612764
HOME, AWAY = [11, 12, 13, 14, 15], [21, 22, 23, 24, 25]


def side(team_id, player_ids):
    players = [
        {"lastname": f"Né {id_}", "firstname": "A", "playerid": id_, "position": "G-F"}
        for id_ in player_ids
    ]
    return {"name": f"Team {team_id}", "teamid": team_id, "abbreviation": "TM", "players": players}


def moment(number, period=1):
    """Each player stands at x = his id and y = `number`."""
    rows = [[-1, -1, 50.25, number, 4.5]]
    rows += [[HOME_ID, id_, id_, number, 0] for id_ in HOME]
    rows += [[AWAY_ID, id_, id_, number, 0] for id_ in AWAY]
    return [period, 1_450_000_000_000 + 40 * number, 700 - number / 25, 20.5, None, rows]


def event(moments):
    return {"visitor": side(AWAY_ID, AWAY), "home": side(HOME_ID, HOME), "moments": moments}


def game(*events):
    events = events or [event([moment(number) for number in range(3)])]
    return {"gameid": "0021500001", "gamedate": "2015-10-27", "events": list(events)}


def write_7z(path, members):
    with py7zr.SevenZipFile(path, "w", filters=[{"id": py7zr.FILTER_LZMA2, "preset": 0}]) as packed:
        for name, content in members.items():
            packed.writestr(content, name)
    return path


def write(path, document):
    content = json.dumps(document, ensure_ascii=False).encode()
    if path.suffix.lower() == ".7z":
        return write_7z(path, {"game.json": content})
    path.write_bytes(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)
    return path
