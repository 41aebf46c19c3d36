"""A play-by-play and a shot chart for the game of `tiny_games`, with 80 attempts."""

import pandas as pd

from nba_shots_dag_tests.sources.tiny_games import AWAY, AWAY_ID, HOME, HOME_ID

GAME, OTHER_GAME = "0021500001", "0021500002"
TEAMS = (HOME_ID, AWAY_ID)
FACTS = ["event_id", "period", "logged_clock", "shooter_id", "team_id", "made", "points"]
ATTEMPTS = pd.DataFrame(
    [
        (
            n + 1,
            1 + n // 20,
            700.0 - 30 * (n % 20),
            (HOME, AWAY)[n % 2][n // 2 % 5],
            TEAMS[n % 2],
            n % 7 < 3,
            3 if n % 3 == 0 else 2,
        )
        for n in range(80)
    ],
    columns=FACTS,
)


def play_by_play(game_id=GAME):
    rows, score = [], dict.fromkeys(TEAMS, 0)
    for shot in ATTEMPTS.itertuples():
        score[shot.team_id] += shot.made * shot.points
        side = "HOMEDESCRIPTION" if shot.team_id == HOME_ID else "VISITORDESCRIPTION"
        row = {
            "EVENTNUM": shot.event_id,
            "EVENTMSGTYPE": 1 if shot.made else 2,
            "PERIOD": shot.period,
            "PCTIMESTRING": "{}:{:02}".format(*divmod(int(shot.logged_clock), 60)),
            side: f"Né {shot.points}PT Jump Shot",
            "SCORE": f"{score[AWAY_ID]} - {score[HOME_ID]}" if shot.made else "",
            "PLAYER1_ID": shot.shooter_id,
            "PLAYER1_NAME": f"A Né {shot.shooter_id}",
            "PLAYER1_TEAM_ID": shot.team_id,
        }
        rows.append(row)
        if shot.event_id % 20 == 0:
            end = {"EVENTNUM": 100 + shot.period, "EVENTMSGTYPE": 13, "PCTIMESTRING": "0:00"}
            rows.append(end | {"PERIOD": shot.period, "PLAYER1_ID": 0})
    nobody = {"PLAYER2_ID": 0, "PLAYER2_TEAM_ID": "", "PLAYER3_ID": 0}
    table = pd.DataFrame(rows, dtype=object).fillna("")
    return table.assign(GAME_ID=game_id, EVENTMSGACTIONTYPE=1, **nobody)


def chart(game_id=GAME):
    minutes, seconds = divmod(ATTEMPTS.logged_clock.astype(int), 60)
    return pd.DataFrame(
        {
            "GAME_ID": game_id,
            "GAME_EVENT_ID": ATTEMPTS.event_id,
            "PLAYER_ID": ATTEMPTS.shooter_id,
            "TEAM_ID": ATTEMPTS.team_id,
            "PERIOD": ATTEMPTS.period,
            "MINUTES_REMAINING": minutes,
            "SECONDS_REMAINING": seconds,
            "SHOT_TYPE": ATTEMPTS.points.astype(str) + "PT Field Goal",
            "SHOT_MADE_FLAG": ATTEMPTS.made.astype(int),
            "LOC_X": 0,
            "LOC_Y": ATTEMPTS.event_id * 10,
        }
    )


def save(path, table, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    table.to_csv(path, index=False, **options)
    return path


def changed(table, row, **cells):
    table = table.copy()
    table.loc[row, list(cells)] = list(cells.values())
    return table


def facts(attempts):
    return attempts[FACTS].to_numpy().tolist()
