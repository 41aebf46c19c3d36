"""Who made a game go as it did: a team's players, its line-ups, and the shots to look at again."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from nba_shots_dag.answers.game_score import Prices, Row, worth
from nba_shots_dag.answers.names import PlayerNames

WORST_DECISIONS = 3
WORST_LOOKS_OF_A_VALUE = 2


def creators(
    shots: Sequence[Row], events: Sequence[Row], names: PlayerNames
) -> list[dict[str, Any]]:
    """Each player who shot or passed for a shot, by the points that he created, most first.

    `expected_points` is the worth of his attempts, with the free throws that he made. He `set_up`
    the tracked shots that came straight off his pass, and `set_up_points` is what they were worth.
    """
    throws = [event for event in events if event["kind"] == "free_throw"]
    assists = [event["other_player_id"] for event in events if event["detail"] == "assisted"]
    passed = [shot for shot in shots if shot["off_the_pass"]]
    sees_passes = any(shot["off_the_pass"] is not None for shot in shots)
    involved = {shot["shooter_id"] for shot in shots} | {shot["passer_id"] for shot in passed}
    involved |= {throw["player_id"] for throw in throws} | set(assists)
    players = []
    for player_id in sorted(involved - {None}):
        own = [shot for shot in shots if shot["shooter_id"] == player_id]
        fed = [shot["full_expected_points"] for shot in passed if shot["passer_id"] == player_id]
        thrown_in = sum(bool(each["made"]) for each in throws if each["player_id"] == player_id)
        expected = worth(own)
        players.append(
            {
                "player_id": player_id,
                "player": names[player_id],
                "points": sum(shot["points"] for shot in own if shot["made"]) + thrown_in,
                "expected_points": None if expected is None else expected + thrown_in,
                "attempts": sum(not shot["fouled_miss"] for shot in own),
                "made": sum(shot["made"] for shot in own),
                "assists": assists.count(player_id) if events else None,
                "set_up": len(fed) if sees_passes else None,
                "set_up_points": sum(fed) if sees_passes and None not in fed else None,
                "tracked_share": sum(shot["tracked"] for shot in own) / len(own) if own else None,
            }
        )
    return sorted(players, key=_created, reverse=True)


def line_ups(
    team_id: int,
    possessions: Sequence[Row],
    shots: Sequence[Row],
    names: PlayerNames,
    prices: Prices,
) -> list[dict[str, Any]]:
    """A team's line-ups, the most used first. `possessions` and `shots` are both teams'.

    A possession belongs to the five who were on the floor at its last shot, turnover or foul.
    """
    played = defaultdict(list)
    for possession in possessions:
        five = possession["attackers" if possession["team_id"] == team_id else "defenders"]
        played[tuple(sorted(five))].append(possession)
    rows = [
        {"player_ids": list(five), "players": [names[each] for each in five]}
        | _record(team_id, own, shots, prices)
        for five, own in played.items()
        if len(five) == 5
    ]
    return sorted(rows, key=lambda row: -row["possessions"])


def worst_decisions(shots: Sequence[Row]) -> list[Row]:
    """The tracked shots that were worth least to their own shooter, against playing on.

    One that drew a foul is left out: the contact may be why he shot.
    """

    def cost(shot: Row) -> float:
        return shot["waiting_points"] - shot["shooter_expected_points"]

    judged = [s for s in shots if s["tracked"] and s["waiting_points"] and s["fouled"] is False]
    return sorted((s for s in judged if cost(s) > 0), key=cost, reverse=True)[:WORST_DECISIONS]


def best_looks(shots: Sequence[Row]) -> list[Row]:
    """The tracked twos and threes that were worth most. Ranked as one, all would be lay-ups."""
    valued = [shot for shot in shots if shot["tracked"] and shot["full_expected_points"]]
    valued.sort(key=lambda shot: -shot["full_expected_points"])
    return [
        shot
        for points in (2, 3)
        for shot in [each for each in valued if each["points"] == points][:WORST_LOOKS_OF_A_VALUE]
    ]


def _created(player: Row) -> float:
    own = player["points"] if player["expected_points"] is None else player["expected_points"]
    return own + (player["set_up_points"] or 0)


def _record(
    team_id: int, possessions: Sequence[Row], shots: Sequence[Row], prices: Prices
) -> dict[str, Any]:
    points = {True: 0, False: 0}
    for possession in possessions:
        attacks = possession["team_id"] == team_id
        points[attacks] += possession["points"]
        points[not attacks] += possession["opponent_points"]
    ids = {possession["possession_id"] for possession in possessions}
    ours, theirs = (
        [s for s in shots if s["possession_id"] in ids and s[side] == team_id]
        for side in ("team_id", "opponent_id")
    )
    margin = points[True] - points[False]
    deserved = margin - prices.making(ours) + prices.making(theirs) if prices.is_valued else None
    seconds = sum(possession["seconds"] for possession in possessions)
    tracked_s = sum(each["seconds"] * (each["tracked_share"] or 0) for each in possessions)
    return {
        "possessions": len(possessions),
        "points": points[True],
        "opponent_points": points[False],
        "margin": margin,
        "deserved_margin": deserved,
        "tracked_share": tracked_s / seconds if seconds else None,
    }
