"""A game's matchups and actions, as the rows of those tables.

They describe play, and use the frames on both sides of each moment. None may reach a model.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.possessions.attacks import NOBODY, Attacks, find_attacks
from nba_shots_dag.possessions.matchups import count_matchups, find_guards
from nba_shots_dag.possessions.one_on_one import find_drives, find_isolations, find_post_ups
from nba_shots_dag.possessions.screens import SET_UP_S, find_ball_screens, find_hand_offs
from nba_shots_dag.possessions.tie import NO_POSSESSION, Tie

# Points logged more than this long before an action are not its doing, however the clocks differ.
_LOGGED_EARLY_S = 2.0
_NEAR_MS = 500


@dataclass(frozen=True, eq=False)
class HalfCourtPlay:
    matchups: pd.DataFrame
    actions: pd.DataFrame
    """Beside the table's columns, each action's `step` in `attacks`."""
    attacks: Attacks
    guards: np.ndarray
    """[steps, 5]: the place of each attacker's defender."""


def read_half_court(
    tracking: Tracking, tie: Tie, touches: pd.DataFrame, events: pd.DataFrame | None = None
) -> HalfCourtPlay:
    """Both tables at once. `touches` and `events` are the game's rows of those tables."""
    attacks = find_attacks(tracking, tie, touches)
    guards = find_guards(attacks)
    actions = find_actions(tracking, attacks, guards, touches, events)
    return HalfCourtPlay(count_matchups(attacks, guards), actions, attacks, guards)


def find_actions(
    tracking: Tracking,
    attacks: Attacks,
    guards: np.ndarray,
    touches: pd.DataFrame,
    events: pd.DataFrame | None,
) -> pd.DataFrame:
    """The rows of the `actions` table. Without `events`, their points are unknown."""
    shot = np.isin(attacks.touch, np.flatnonzero(touches["ended_by"] == "shot"))
    found = _apply_rules(attacks, guards, shot_steps=np.unique(attacks.released[shot]))
    actions = _describe(found, tracking, attacks, guards)
    actions["touch_id"] = touches["touch_id"].to_numpy()[attacks.touch[actions["step"]]]
    actions["points"] = pd.NA if events is None else _points_after(actions, events)
    return attacks.as_table(actions)


def complete_actions(
    given: pd.DataFrame, tracking: Tracking, tie: Tie, touches: pd.DataFrame, events: pd.DataFrame
) -> pd.DataFrame:
    """The rows of the `actions` table, from a provider's own, which say who, what and when.

    An action is left out unless the frames show its player.
    """
    actions = given.sort_values("unix_ms", kind="stable", ignore_index=True)
    frame = np.searchsorted(tracking.unix_ms, actions["unix_ms"]).clip(max=len(tracking) - 1)
    is_him = tracking.player_ids[frame] == actions[["player_id"]].to_numpy()
    is_away = (actions["team_id"] == tracking.away.team_id).to_numpy()
    actions[["x_ft", "y_ft"]] = tracking.competition.court.to_half_court(
        tracking.positions[frame, is_him.argmax(axis=1)], tie.home_basket[frame] ^ is_away
    ).round(2)
    actions["opponent_id"] = np.where(is_away, tracking.home.team_id, tracking.away.team_id)
    is_shown = is_him.any(axis=1) & (abs(tracking.unix_ms[frame] - actions["unix_ms"]) < _NEAR_MS)
    key = {"possession_id": "int64", "player_id": "int64"}
    # His touch is the first that is not over, since he takes a hand-off just after its frame.
    actions = pd.merge_asof(
        actions[is_shown],
        touches[[*key, "end_unix_ms", "touch_id"]].dropna().astype(key | {"touch_id": "Int32"}),
        left_on="unix_ms",
        right_on="end_unix_ms",
        by=list(key),
        direction="forward",
    )
    actions = actions.assign(game_id=tracking.game_id, action_id=actions.index + 1)
    return actions.assign(points=_points_after(actions, events))


def _apply_rules(attacks: Attacks, guards: np.ndarray, shot_steps: np.ndarray) -> pd.DataFrame:
    drives = find_drives(attacks)
    found = {
        "hand_off": find_hand_offs(attacks),
        "ball_screen": find_ball_screens(attacks, guards),
        "post_up": find_post_ups(attacks, guards, drives),
    }
    others = np.concatenate([rows["step"] for rows in found.values()])
    attempts = np.concatenate([drives["step"], shot_steps])
    found |= {"isolation": find_isolations(attacks, guards, attempts, others), "drive": drives}
    rows = pd.concat(found, names=["kind", None]).reset_index("kind")
    return rows.sort_values("step", kind="stable", ignore_index=True)


def _describe(
    found: pd.DataFrame, tracking: Tracking, attacks: Attacks, guards: np.ndarray
) -> pd.DataFrame:
    """Turn steps and places into clocks and ids."""
    step, player = found["step"].to_numpy(), found["player"].to_numpy()
    partner = found["partner"].fillna(NOBODY).to_numpy(int)
    alone = partner == NOBODY
    began = np.where(alone, step, attacks.later(step, -SET_UP_S))
    frame, spot = attacks.frame[step], attacks.attackers[step, player]

    def unless_alone(ids: np.ndarray) -> pd.Series:
        return pd.Series(ids, dtype="Int64").mask(alone)

    return pd.DataFrame(
        {
            "action_id": np.arange(1, len(found) + 1),
            "possession_id": attacks.possession_id[step],
            "step": step,
            "period": tracking.period[frame],
            "clock": tracking.game_clock[frame],
            "unix_ms": tracking.unix_ms[frame],
            "kind": found["kind"],
            "team_id": attacks.team_id[step],
            "opponent_id": attacks.opponent_id[step],
            "player_id": attacks.attacker_ids[step, player],
            "partner_id": unless_alone(attacks.attacker_ids[step, partner]),
            "defender_id": attacks.defender_ids[step, guards[began, player]],
            "partner_defender_id": unless_alone(attacks.defender_ids[step, guards[began, partner]]),
            "coverage": found["coverage"],
            "x_ft": spot.real.astype(float).round(2),
            "y_ft": spot.imag.astype(float).round(2),
        }
    )


def _points_after(actions: pd.DataFrame, events: pd.DataFrame) -> pd.Series:
    key = ["possession_id", "team_id"]
    scores = events.loc[events["made"].fillna(False).astype(bool), [*key, "logged_clock", "points"]]
    pairs = actions[[*key, "action_id", "clock"]].merge(scores, on=key)
    later = pairs[pairs["logged_clock"] <= pairs["clock"] + _LOGGED_EARLY_S]
    points = actions["action_id"].map(later.groupby("action_id")["points"].sum()).fillna(0)
    return points.astype("Int32").mask(actions["possession_id"] == NO_POSSESSION)
