"""GitHub and stats.nba.com on a loopback port, serving a simulated data folder."""

import hashlib
import json
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pandas as pd

TABLES = {
    "Base": "base",
    "Advanced": "advanced",
    "playerindex": "player_index",
    "Defense": "defense",
    "Rebounding": "rebounding",
    "Possessions": "possessions",
    "Drives": "drives",
    "Passing": "passing",
    "SpeedDistance": "speed_distance",
    "ElbowTouch": "elbow_touch",
    "PostTouch": "post_touch",
    "PaintTouch": "paint_touch",
    "0-2 Feet - Very Tight": "shots_defender_0-2",
    "2-4 Feet - Tight": "shots_defender_2-4",
    "4-6 Feet - Open": "shots_defender_4-6",
    "6+ Feet - Wide Open": "shots_defender_6-plus",
}
CHOOSES_THE_TABLE = {
    "leaguedashplayerstats": "MeasureType",
    "leaguedashptstats": "PtMeasureType",
    "leaguedashplayerptshot": "CloseDefDistRange",
}


def lfs_pointer(body):
    oid = hashlib.sha256(body).hexdigest()
    return (
        f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(body)}\n".encode()
    )


class Services(ThreadingHTTPServer):
    """`faults[name]` lists what goes wrong with the next requests for a file or a table.

    A fault is "hang", "cut", a status, a status with its headers, or a body to send in place of the
    right one.
    """

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.url = folder, f"http://127.0.0.1:{self.server_port}"
        self.files = {
            f"data/{path.relative_to(folder).as_posix()}": path.read_bytes()
            for path in sorted(folder.rglob("*.*"))
        }
        self.faults, self.requests, self.lfs_files = defaultdict(list), [], {}

    def move_to_lfs(self, path):
        body = self.lfs_files[path] = self.files[path]
        self.files[path] = lfs_pointer(body)

    @property
    def names(self):
        return [request["name"] for request in self.requests]

    def answer(self, path, query):
        if path == "/tree":
            return "tree", json.dumps({"tree": self._tree(), "truncated": False}).encode()
        if path.startswith("/lfs/"):
            return "lfs", self.lfs_files[path.removeprefix("/lfs/")]
        if path.startswith("/files/"):
            return path.removeprefix("/files/data/"), self.files[path.removeprefix("/files/")]
        endpoint = path.removeprefix("/stats/")
        if endpoint == "shotchartdetail":
            name, table = f"chart of {query['Season']}", self._chart(query)
        else:
            name = TABLES[query.get(CHOOSES_THE_TABLE.get(endpoint), endpoint)]
            table = pd.read_csv(self.folder / "seasons" / query["Season"] / f"{name}.csv")
        rows = json.loads(table.to_json(orient="values", double_precision=15))
        result = {"name": endpoint, "headers": list(table), "rowSet": rows}
        response = {"resource": endpoint, "parameters": query, "resultSets": [result]}
        return name, json.dumps(response).encode()

    def _chart(self, query):
        """One game for the team, in the season asked for. Only FGA brings the misses."""
        year, team = query["Season"][:4], query["TeamID"]
        chart = pd.read_csv(self.folder / "shots" / "shots.csv").assign(
            GAME_ID=f"002{year[2:]}000{team[-2:]}", TEAM_ID=team, GAME_DATE=f"{year}1201"
        )
        chart["GAME_EVENT_ID"] = chart.index
        return chart if query["ContextMeasure"] == "FGA" else chart.query("SHOT_MADE_FLAG == 1")

    def _tree(self):
        return [{"path": "data", "type": "tree", "sha": "0" * 40}] + [
            {
                "path": path,
                "sha": hashlib.sha1(f"blob {len(body)}\0".encode() + body).hexdigest(),
                "size": len(body),
            }
            for path, body in self.files.items()
        ]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query, keep_blank_values=True))
        name, body = self.server.answer(address.path, query)
        request = {"name": name, "query": query, "headers": self.headers, "at": time.monotonic()}
        self.server.requests.append(request)
        fault = self.server.faults[name].pop(0) if self.server.faults[name] else None
        if fault == "hang":
            self.rfile.read(1)  # Returns when the client gives up.
            return
        body = fault if isinstance(fault, bytes) else body
        fault, headers = fault if isinstance(fault, tuple) else (fault, {})
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Content-Length", str(len(body)))
        for header, value in headers.items():
            self.send_header(header, str(value))
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    with Services(folder) as services:
        threading.Thread(target=services.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield services
        finally:
            services.shutdown()
