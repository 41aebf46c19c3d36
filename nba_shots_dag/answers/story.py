"""A possession's passes, actions and shots, in words."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nba_shots_dag.answers.film import GameFilm
from nba_shots_dag.answers.shots import records, result

_WORDS = {
    "pass": "{partner} passes to {player}",
    "lost": "{player} loses the ball",
    "ball_screen": "{partner} screens for {player}",
    "hand_off": "{partner} hands off to {player}",
    "drive": "{player} drives",
    "post_up": "{player} posts up",
    "isolation": "{player} isolates",
    "shot": "{player} shoots",
}


class _Step(NamedTuple):
    from_ms: int
    to_ms: int
    kind: str
    player_id: int
    partner_id: int | None = None
    detail: str | None = None


def story_of(
    film: GameFilm, unix_ms: np.ndarray, times_s: np.ndarray, names: Mapping[int, str]
) -> list[dict[str, Any]]:
    """What happens in the frames at `unix_ms`, which the replay shows at `times_s`.

    Each step has a `kind`, `words`, the times `from_s` and `to_s`, and the places in `names` of its
    `player` and his `partner`, who is the passer, the screener or the giver of a hand-off.
    """
    place = {player_id: index for index, player_id in enumerate(names)}
    story = []
    for step in sorted(_steps(film, unix_ms[0], unix_ms[-1]), key=lambda step: step.from_ms):
        partner_id = step.partner_id or step.player_id
        if step.player_id in names and partner_id in names:
            words = _WORDS[step.kind].format(
                player=names[step.player_id], partner=names[partner_id]
            )
            from_s, to_s = np.interp([step.from_ms, step.to_ms], unix_ms, times_s).tolist()
            story.append(
                {
                    "from_s": from_s,
                    "to_s": to_s,
                    "kind": step.kind,
                    "player": place[step.player_id],
                    "partner": step.partner_id and place[step.partner_id],
                    "words": f"{words} ({step.detail})" if step.detail else words,
                }
            )
    return story


def _steps(film: GameFilm, first_ms: int, last_ms: int) -> Iterator[_Step]:
    def shown(rows: pd.DataFrame, stamp: str) -> list[dict[str, Any]]:
        return records(rows[rows[stamp].between(first_ms, last_ms)])

    actions = shown(film.actions, "unix_ms")
    handed = {action["touch_id"] for action in actions if action["kind"] == "hand_off"}
    touches = film.touches.assign(thrown_ms=film.touches["end_unix_ms"].shift(fill_value=0))
    for touch in shown(touches, "start_unix_ms"):
        if touch["from_player_id"] and touch["touch_id"] not in handed:
            players = touch["player_id"], touch["from_player_id"]
            yield _Step(touch["thrown_ms"], touch["start_unix_ms"], "pass", *players)
    for touch in shown(touches[touches["ended_by"] == "lost"], "end_unix_ms"):
        yield _Step(touch["end_unix_ms"], touch["end_unix_ms"], "lost", touch["player_id"])
    for action in actions:
        columns = ("unix_ms", "unix_ms", "kind", "player_id", "partner_id", "coverage")
        yield _Step(*(action[column] for column in columns))
    for shot in shown(film.releases, "release_unix_ms"):
        at_ms = shot["release_unix_ms"]
        yield _Step(at_ms, at_ms, "shot", shot["shooter_id"], detail=result(shot))
