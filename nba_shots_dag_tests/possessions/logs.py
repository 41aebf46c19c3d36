"""Tiny play-by-plays, written a line an event."""

from nba_shots_dag.basketball.competition import NBA
from nba_shots_dag.basketball.events import Event
from nba_shots_dag.possessions.reconcile import reconcile_log

HOME, AWAY = 100, 200
_SHORTHAND = {
    "make": {"kind": "shot", "made": True, "points": 2},
    "miss": {"kind": "shot", "made": False, "points": 2},
    "ft": {"kind": "free_throw", "made": True, "points": 1, "free_throws_left": 0},
    "first_ft": {"kind": "free_throw", "made": True, "points": 1, "free_throws_left": 1},
    "missed_ft": {"kind": "free_throw", "made": False, "points": 1, "free_throws_left": 0},
    "sub": {"kind": "substitution"},
}


def team_of(player):
    return player and player // 100 * 100


def period_of(script, period=1):
    """Lines of clock, kind, player and then a detail or the other player.

    101 plays for team 100, and 100 is the team itself. In a jump ball the player got the tip.
    """
    events = [Event(0, period, NBA.length_of(period), "period_start")]
    for number, line in enumerate(filter(str.strip, script.replace(";", "\n").splitlines()), 1):
        clock, kind, who, *rest = line.split()
        player, team = int(who), team_of(int(who))
        fields = {"team_id": team, "at_home": team == HOME, "player_id": player}
        fields |= _SHORTHAND.get(kind, {"kind": kind})
        if player == team:
            fields["player_id"] = None
        if kind == "jump_ball":
            fields["tipped_to_team_id"] = team
        for word in rest:
            if word.isdigit():
                fields |= {"other_player_id": int(word), "other_team_id": team_of(int(word))}
            else:
                fields["detail"] = word
        events.append(Event(number, period, float(clock), **fields))
    return [*events, Event(len(events), period, 0.0, "period_end")]


def game_of(*scripts, tracking=None):
    log = [e for period, script in enumerate(scripts, 1) for e in period_of(script, period)]
    return reconcile_log("game", log, NBA, tracking)
