"""SkillCorner's touches and actions, in the terms of our tables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from nba_shots_dag.sources.skillcorner.game import Game
from nba_shots_dag.sources.skillcorner.records import (
    HandOff,
    Instant,
    OneOnOne,
    Pick,
    Shot,
    Span,
    Touch,
)

# It also knows ice and none, for which we have no word.
_COVERAGES = {"over": "over", "under": "under", "switch": "switch", "blitz": "trap"}
_OTHERS_IN_AN_ACTION = ("partner_id", "defender_id", "partner_defender_id")
# The two clocks drift apart by more than this only when play stops.
_STOPPAGE_S = 1.0


def given_plays(game: Game) -> dict[str, pd.DataFrame]:
    """Those of `touches` and `actions` that the file has."""
    events = game.events
    actions: dict[str, Sequence[Pick | HandOff | OneOnOne]] = {
        "ball_screen": events.picks,
        "hand_off": events.handoffs,
        "drive": events.drives,
        "post_up": events.posts,
        "isolation": events.isolations,
    }
    rows = [
        _when_and_who(game, action, action.player_id)
        | {name: game.player(getattr(action, name, None)) for name in _OTHERS_IN_AN_ACTION}
        | {"kind": kind, "coverage": _COVERAGES.get(getattr(action, "bhr_def_type", ""))}
        for kind, records in actions.items()
        for action in records
    ]
    given = {"touches": _touches(game)} if events.touches else {}
    if rows:
        given["actions"] = pd.DataFrame(rows).astype(dict.fromkeys(_OTHERS_IN_AN_ACTION, "Int64"))
    return given


def _when_and_who(game: Game, record: Instant | Span, player_id: int) -> dict[str, object]:
    place = game.place_of(record.possession_id)
    return {
        "possession_id": place + 1,
        "period": game.events.possessions[place].period,
        "clock": round(record.game_clock, 2),
        "unix_ms": game.start_ms + record.wall_clock,
        "player_id": game.player(player_id),
        "team_id": game.team_of(player_id),
    }


def _touches(game: Game) -> pd.DataFrame:
    """The rows of that table."""
    tips = [_touch_of(shot) for shot in game.events.shots if shot.location and not shot.touch_id]
    touches = sorted([*game.events.touches, *tips], key=lambda touch: touch.wall_clock)
    rows = pd.DataFrame(_when_and_who(game, touch, touch.player_id) for touch in touches)
    rows = rows.rename(columns={"clock": "start_clock", "unix_ms": "start_unix_ms"})
    start_ms = rows["start_unix_ms"]
    end_ms = pd.Series([game.start_ms + touch.end_wall_clock for touch in touches])
    # One player has the ball at a time.
    end_ms = end_ms.clip(upper=start_ms.shift(-1)).clip(lower=start_ms).astype(np.int64)
    stood_s = start_ms.diff() / 1000 + rows["start_clock"].diff()
    after_break = ~(stood_s <= _STOPPAGE_S) | (rows["period"].diff() != 0)

    ended_by = pd.Series([_ended_by(touch) for touch in touches])
    changes_hands = (rows["team_id"].diff() != 0) & ~after_break
    ended_by[(ended_by == "stoppage") & changes_hands.shift(-1, fill_value=False)] = "lost"
    received = (ended_by.shift() == "pass") & (rows["player_id"].diff() != 0)
    received &= (rows[["possession_id", "team_id"]].diff() == 0).all(axis=1)
    caught = game.from_basket([touch.location for touch in touches])
    let_go = game.from_basket([touch.end_loc for touch in touches])
    pass_ft = np.linalg.norm(caught - np.roll(let_go, 1, axis=0), axis=1)
    return rows.assign(
        game_id=game.game_id,
        touch_id=rows.index + 1,
        end_clock=[round(touch.end_game_clock, 2) for touch in touches],
        end_unix_ms=end_ms,
        seconds=(end_ms - start_ms) / 1000,
        dribbles=pd.array([touch.num_dribbles for touch in touches], "Int64"),
        x_ft=caught[:, 0],
        y_ft=caught[:, 1],
        from_player_id=rows["player_id"].astype("Int64").shift().where(received),
        pass_ft=np.where(received, pass_ft, np.nan),
        after_break=after_break,
        ended_by=ended_by,
    )


def _touch_of(shot: Shot) -> Touch:
    """SkillCorner lists none for some tips and catches at the rim."""
    return Touch(
        shot.possession_id,
        shot.wall_clock,
        shot.game_clock,
        end_wall_clock=shot.wall_clock,
        end_game_clock=shot.game_clock,
        player_id=shot.shooter_id,
        location=shot.location,
        end_loc=shot.location,
        num_dribbles=None,
        led_to_shot=True,
        outcomes=[],
    )


def _ended_by(touch: Touch) -> str:
    if touch.led_to_shot:
        return "shot"
    return "pass" if "PASS" in touch.outcomes and "TO" not in touch.outcomes else "stoppage"
