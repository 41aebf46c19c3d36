"""Every stage and subcommand beside those of an earlier commit, on the demo and on real games."""

import argparse
import io
import os
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nba_shots_dag as ns
from benchmarks.commands import CHECKOUT, timed
from benchmarks.timing import print_table

A_SHOT = """
SELECT game_id, game_id || ':' || event_id, abbreviation, shooter_id::TEXT
FROM shots JOIN shot_quality USING (game_id, event_id) JOIN teams USING (team_id)
ORDER BY count(*) OVER (PARTITION BY shooter_id) DESC, game_id, event_id LIMIT 1
"""
BRIER = """
SELECT avg((p_make - made::INTEGER) ** 2) FROM shots JOIN shot_quality USING (game_id, event_id)
SEMI JOIN (SELECT unnest($games) AS game_id, unnest($events) AS event_id) USING (game_id, event_id)
"""


def compare(codes: list[Path], homes: list[Path], *build: object) -> Iterator[tuple]:
    """Rows of what was done, and its seconds then and now."""

    def both(*arguments: object) -> list:
        pairs = zip(codes, homes, strict=True)
        return [timed(*arguments, "--home", home, code=code) for code, home in pairs]

    then, now = both(*build)
    yield _row(f"{build[0]}, from an empty home", then.seconds, now.seconds)
    for name in {**now.stages, **then.stages}:
        yield _row(f"- {name}", then.stages.get(name), now.stages.get(name))
    yield "peak GB", f"{then.peak_gb:.1f}", f"{now.peak_gb:.1f}", ""
    yield _row("again, with nothing to do", *(run.seconds for run in both(*build)))

    home = ns.open_home(homes[1])
    game, _, team, player = home.sql(A_SHOT).iloc[0]
    if build[0] == "run":  # The two simulators' games differ, so the demos share no shot.
        shared = home.sql("SELECT game_id, event_id FROM shot_quality")
        keys = {"games": shared["game_id"].tolist(), "events": shared["event_id"].tolist()}
        scores = [f"{ns.open_home(each).sql(BRIER, **keys).iloc[0, 0]:.5f}" for each in homes]
        yield "Brier score on today's sound shots", *scores, ""
    asked = [ns.open_home(each).sql(A_SHOT).iloc[0] for each in homes]
    for name, about in {"similar-plays": 1, "explain": 1, "scout": 2, "similar-players": 3}.items():
        runs = zip(codes, homes, asked, strict=True)
        seconds = [
            timed(name, row.iloc[about], "--home", at, code=c).seconds for c, at, row in runs
        ]
        yield _row(name, *seconds)
    exported = homes[1].with_name(f"exported-{build[0]}")
    for new in (
        ("game", game),
        ("scout", player),
        ("clips", "--team", team),
        ("export", game, exported),
    ):
        yield _row(new[0], None, timed(*new, "--home", homes[1]).seconds)


def _row(work: str, then_s: float | None, now_s: float | None) -> tuple[str, ...]:
    cells = ("" if seconds is None else f"{seconds:.1f}" for seconds in (then_s, now_s))
    return work, *cells, f"{now_s / then_s:.0%}" if then_s and now_s else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="a data folder; without it, the demo")
    parser.add_argument("--commit", default="7837972")
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep both homes")
    arguments = parser.parse_args()
    build = ("run", arguments.data.resolve()) if arguments.data else ("demo",)
    archive = subprocess.check_output(["git", "archive", arguments.commit], cwd=CHECKOUT)
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(earlier := Path(scratch, "code"), filter="data")
        # Both start as on a new machine, with nothing compiled.
        os.environ["NUMBA_CACHE_DIR"] = f"{scratch}/numba"
        os.environ["PYTENSOR_FLAGS"] = f"base_compiledir={scratch}/pytensor"
        homes = [(arguments.keep or Path(scratch)).resolve() / name for name in ("then", "now")]
        rows = compare([earlier, CHECKOUT], homes, *build)
        print_table(["seconds", arguments.commit, "now", "share"], list(rows))


if __name__ == "__main__":
    main()
