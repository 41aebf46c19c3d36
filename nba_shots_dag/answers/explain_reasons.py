"""A shot's stored reasons in a coach's words. Each sentence gives the facts behind its figure."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import SimpleNamespace

import pandas as pd

from nba_shots_dag.answers.shots import Shot
from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.graphs.shot_graphs import PASSER, ShotGraphs
from nba_shots_dag.model.explaining.facts import earlier_frame, shot_facts
from nba_shots_dag.reports.text import counted
from nba_shots_dag.shots.windows import DEFENDERS, PLAYERS
from nba_shots_dag.warehouse.reader import Warehouse

MOST_REASONS = 5
SMALLEST_CHANGE = 0.01
# A defender is in front within 60 degrees of the line to the basket, and behind beyond 120.
_IN_FRONT = 0.5
_STILL_FT_S, _IN_THE_WAY_FT, _ROOM_CHANGE_FT = 2.0, 3.0, 2.0
_RESET_S = 2.0


def reasons(
    warehouse: Warehouse, shot: Shot, graph: ShotGraphs, names: Mapping[int, str]
) -> pd.DataFrame:
    """The usual chance, the largest reasons and all else: `reason, sentence, change, percent`.

    `change` adds up to the shot's `p_make`, and `percent` to the same in whole percentage points.
    There are no rows if the home has stored no reasons yet.
    """
    stored = warehouse.rows(
        "FROM shot_reasons WHERE game_id = $game AND event_id = $event",
        game=shot["game_id"],
        event=shot["event_id"],
    )
    rows = []
    for parts in stored:
        scene = _scene(warehouse, shot, graph, names, parts)
        rows.append(("Usual from here", _usual(scene), parts["usual_p_make"]))
        for name in sorted(_WORDS, key=lambda name: -abs(parts[name]))[:MOST_REASONS]:
            if abs(parts[name]) >= SMALLEST_CHANGE:
                rows.append((_WORDS[name].title, _WORDS[name].sentence(scene), parts[name]))
    named = pd.DataFrame(rows, columns=["reason", "sentence", "change"])
    named["percent"] = [round(100 * change) for change in named["change"]]
    if stored:
        named.loc[len(named)] = [
            "All else",
            "Smaller things, and what the model sees in the rest of the scene.",
            shot["p_make"] - named["change"].sum(),
            round(100 * shot["p_make"]) - named["percent"].sum(),
        ]
    return named


def _scene(
    warehouse: Warehouse, shot: Shot, graph: ShotGraphs, names: Mapping[int, str], parts: Mapping
) -> SimpleNamespace:
    """All that a sentence may quote."""
    player_ids = graph.player_ids[0].tolist()
    # Heights are listed under the NBA's ids, which another league may give to anyone.
    listed = warehouse.rows("FROM player_heights") if shot["competition"] == NBA.name else []
    height_in = {row["player_id"]: row["height_in"] for row in listed}
    defender, helper, *_ = (names.get(player, "A defender") for player in player_ids[DEFENDERS])
    passers = graph.player_ids[0, graph.nodes[0, -1, :PLAYERS, PASSER] == 1].tolist()
    return SimpleNamespace(
        **parts,
        **shot_facts(graph, height_in).iloc[0].to_dict(),
        shooter=names.get(shot["shooter_id"], "The shooter"),
        defender=defender,
        helper=helper,
        passer=names.get(passers[0], "a team-mate") if passers else None,
        shot=shot,
        earlier_s=graph.offsets_s[earlier_frame(graph)],
    )


def _usual(scene: SimpleNamespace) -> str:
    return (
        f"A {'three' if scene.is_three else 'two'} from this spot, {scene.shot_ft:.1f} ft out, "
        f"usually yields {scene.shot['points'] * scene.usual_p_make:.2f} points."
    )


def _contest(scene: SimpleNamespace) -> str:
    said = (
        f"{scene.defender} was {scene.defender_ft:.1f} ft away, {_side(scene.defender_in_front)}. "
        f"The usual room from here is {scene.usual_defender_ft:.1f} ft."
    )
    if abs(scene.earlier_room_ft - scene.defender_ft) < _ROOM_CHANGE_FT:
        return said
    earlier = (
        f"{scene.earlier_s:.1f} s earlier, the nearest was {scene.earlier_room_ft:.0f} ft away"
    )
    return f"{said} Only {earlier}."


def _help(scene: SimpleNamespace) -> str:
    side = _side(scene.helper_in_front)
    said = f"The next defender, {scene.helper}, was {scene.helper_ft:.0f} ft away, {side}."
    if scene.help_from_his_way_ft < _IN_THE_WAY_FT:
        return f"{said} Help stood in the way to the basket."
    return said


def _movement(scene: SimpleNamespace) -> str:
    speeds = {
        "towards the basket": scene.forward_ft_s,
        "away from the basket": -scene.forward_ft_s,
        "sideways": scene.sideways_ft_s,
    }
    ways = [f"{way} at {ft_s:.0f} ft/s" for way, ft_s in speeds.items() if ft_s >= _STILL_FT_S]
    how = f"moving {' and '.join(ways)}" if ways else "going straight up"
    return f"{scene.shooter} was {how}."


def _gather(scene: SimpleNamespace) -> str:
    said = f"Just before the release the ball was {scene.shot_ft - scene.ball_ahead_ft:.1f} ft out"
    if scene.ball_height_ft > 0:  # Some providers track no height.
        said += f" and {scene.ball_height_ft:.0f} ft up"
    if abs(scene.ball_rise_ft_s) < _STILL_FT_S:
        return f"{said}."
    return f"{said}, {'rising' if scene.ball_rise_ft_s > 0 else 'coming down'}."


def _clock(scene: SimpleNamespace) -> str:
    read_s, shot_clock_s = scene.seconds_to_shoot, scene.shot["shot_clock"]
    left_s = read_s if shot_clock_s is None else min(shot_clock_s, scene.shot["release_clock"])
    if abs(left_s - read_s) <= _RESET_S:
        return f"{left_s:.1f} s were left to shoot."
    # The model reads the clock a second before the release, and a putback can come sooner.
    return f"The clock was set anew just before the shot. The model went by the old {read_s:.0f} s."


def _pace(scene: SimpleNamespace) -> str:
    return f"It came {scene.possession_s:.1f} s into the attack, counted from mid-court or a miss."


def _touch(scene: SimpleNamespace) -> str:
    seconds, dribbles = scene.shot["touch_seconds"], scene.shot["dribbles"]
    if seconds is None:
        return "The catch is not in the tracking, so the model took it for an ordinary one."
    said = f"{scene.shooter} had the ball for {seconds:.1f} s"
    if dribbles is not None:
        said += f" and {counted(dribbles, 'dribble')}" if dribbles else " without a dribble"
    if scene.passer is None:
        return f"{said}, with no pass before it."
    return f"{said}, after a pass of {scene.pass_ft:.0f} ft from {scene.passer}."


def _size(scene: SimpleNamespace) -> str:
    flags = {"guard": scene.is_guard, "forward": scene.is_forward, "centre": scene.is_center}
    position = "-".join(name for name, is_listed in flags.items() if is_listed) or "player"
    said = f"{scene.shooter} is a {position}"
    if pd.notna(scene.height_in):
        said += f" of {_height(scene.height_in)}"
    if pd.notna(scene.defender_height_in):
        said += f", and {scene.defender} is {_height(scene.defender_height_in)}"
    return f"{said}."


def _side(in_front: float) -> str:
    return (
        "in front" if in_front > _IN_FRONT else "behind" if in_front < -_IN_FRONT else "alongside"
    )


def _height(inches: float) -> str:
    return "{} ft {} in".format(*divmod(round(inches), 12))


@dataclass(frozen=True)
class _Words:
    title: str
    sentence: Callable[[SimpleNamespace], str]


_WORDS = {
    "contest": _Words("The contest", _contest),
    "help": _Words("Help defence", _help),
    "movement": _Words("Balance", _movement),
    "gather": _Words("The gather", _gather),
    "touch": _Words("Catch and dribbles", _touch),
    "clock": _Words("The clock", _clock),
    "pace": _Words("Early or late", _pace),
    "size": _Words("Size", _size),
}
