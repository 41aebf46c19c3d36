"""One possession as a strip of moments, with its ball handler, matchups and actions drawn in."""

import math
from collections.abc import Collection

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nba_shots_dag.basketball.tracking import Tracking
from nba_shots_dag.possessions.actions import HalfCourtPlay
from nba_shots_dag.possessions.attacks import STEP_S
from nba_shots_dag.reports.court import draw_half_court
from nba_shots_dag.reports.style import BLUE, GREY, INK, ORANGE, RED, new_figure, styled

_TRAIL_S = 1.0
_COLUMNS, _MOMENTS = 4, 8
_LEAST_APART_S = 1.0
_CAPTIONS = {
    "ball_screen": "{partner} screens for {player} ({coverage})",
    "hand_off": "{partner} hands off to {player}",
    "drive": "{player} drives on {defender}",
    "post_up": "{player} posts up {defender}",
    "isolation": "{player} isolates on {defender}",
}
_KEY = (
    "Dots attack and crosses defend. A ring marks the ball handler, a dotted line joins each "
    "defender to his man, and tails show the last second."
)


@styled
def possession_strip(tracking: Tracking, play: HalfCourtPlay, possession_id: int) -> Figure:
    """A panel for each action, others between them, and one for the last moment."""
    steps = np.flatnonzero(play.attacks.possession_id == possession_id)
    if not len(steps):
        raise ValueError(f"Possession {possession_id} has no tracked play in the front court.")
    actions = play.actions[play.actions["step"].isin(steps)]
    moments = _moments(steps, actions["step"])
    rows = math.ceil(len(moments) / _COLUMNS)
    figure = new_figure(0.5 + 2.85 * rows)
    for panel, step in enumerate(moments, start=1):
        ax = figure.add_subplot(rows, _COLUMNS, panel)
        here = actions[actions["step"] == step]
        draw_moment(ax, tracking, play, step, {*here["player_id"], *here["partner_id"].dropna()})
        minutes, seconds = divmod(int(tracking.game_clock[play.attacks.frame[step]]), 60)
        captions = [_caption(action, _surnames(tracking)) for _, action in here.iterrows()]
        ax.set_title("\n".join([f"{minutes}:{seconds:02}", *captions]), fontsize=7)
    teams = [tracking.home, tracking.away]
    attack, defence = sorted(teams, key=lambda team: team.team_id != play.attacks.team_id[steps[0]])
    period = tracking.period[play.attacks.frame[steps[0]]]
    title = f"{attack.abbreviation} attack {defence.abbreviation}, period {period}"
    figure.suptitle(f"{title}, {tracking.game_date}", x=0.01, ha="left", weight="bold")
    figure.supxlabel(_KEY, x=0.01, ha="left", fontsize=7.5, color=GREY)
    return figure


def draw_moment(
    ax: Axes, tracking: Tracking, play: HalfCourtPlay, step: int, involved: Collection[int] = ()
) -> None:
    """The ten players at one step. If any attackers are `involved`, the other pairs fade."""
    attacks = play.attacks
    draw_half_court(ax, court=tracking.competition.court)
    trail = attacks.around(np.array([step]), -_TRAIL_S, 0.0)[0]
    attackers, defenders = attacks.attackers[trail], attacks.defenders[trail][:, play.guards[step]]
    surnames = _surnames(tracking)
    for place, player_id in enumerate(attacks.attacker_ids[step]):
        alpha = 0.35 if involved and player_id not in involved else 1.0
        man, guard = attackers[-1, place], defenders[-1, place]
        ax.plot([man.real, guard.real], [man.imag, guard.imag], ":", c=INK, lw=0.8, alpha=alpha)
        for paths, colour, marker in ((attackers, BLUE, "o"), (defenders, RED, "X")):
            path = paths[:, place]
            ax.plot(path.real, path.imag, c=colour, lw=0.9, alpha=alpha)
            ax.plot(path[-1].real, path[-1].imag, marker, c=colour, ms=6, mew=0, alpha=alpha)
        if place == attacks.handler[step]:
            ax.plot(man.real, man.imag, "o", ms=10, mfc="none", mec=INK)
        if alpha == 1.0:
            name = surnames.get(player_id, "")
            ax.text(man.real + 2, man.imag, name, size=6, c=BLUE, va="center", clip_on=True)
    ax.plot(attacks.ball[step].real, attacks.ball[step].imag, "o", c=ORANGE, ms=4)


def _moments(steps: np.ndarray, action_steps: pd.Series) -> list[int]:
    """The actions' steps and the last, and then each time the step farthest from those chosen."""
    chosen = {*action_steps, steps[-1]}
    # At first there are no tails, and half of the players are yet to come into the picture.
    steps = steps[min(round(_TRAIL_S / STEP_S), len(steps) - 1) :]
    while len(chosen) < _MOMENTS or len(chosen) % _COLUMNS:
        apart = abs(steps[:, None] - np.array(list(chosen))).min(axis=1)
        if apart.max() * STEP_S < _LEAST_APART_S:
            break
        chosen.add(steps[apart.argmax()])
    return sorted(chosen)


def _surnames(tracking: Tracking) -> dict[int, str]:
    """By player id. Those who share a surname keep their whole name."""
    names = tracking.roster.set_index("player_id")["player_name"]
    surnames = names.str.split(n=1).str[-1]
    return surnames.mask(surnames.duplicated(keep=False), names).to_dict()


def _caption(action: pd.Series, surnames: dict[int, str]) -> str:
    names = {role: surnames.get(action[f"{role}_id"]) for role in ("player", "partner", "defender")}
    return _CAPTIONS[action["kind"]].format(coverage=action["coverage"], **names)
