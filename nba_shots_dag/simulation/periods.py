"""A game's periods: how many plays each gets, how it starts and ends, and the score it ends on."""

from nba_shots_dag.simulation import restarts
from nba_shots_dag.simulation.actions import outside, space
from nba_shots_dag.simulation.floor import CARRY_FT
from nba_shots_dag.simulation.game import Game

# A game that must go to overtime is kept this close, by turnovers: no shot's draw is touched.
CLOSE_POINTS = 5
# Kept back for a period's last plays, and for those that bring about a tie.
LAST_PLAYS_S, TYING_S = 50.0, 90.0
# After a basket the clock runs until the inbound pass. These waits fill what the plays leave of a
# period, unless a game has so few plays that its periods must be short.
USUAL_WAIT_S, LONGEST_WAIT_S, SLOWEST_PLAY_S = 3.0, 15.0, 19.2


def play_periods(game: Game, attempts: int, overtime: bool) -> None:
    """Play until about `attempts` shots have been logged, or the periods' time is up."""
    competition = game.competition
    periods = range(1, competition.periods + overtime + 1)
    lengths_s = [competition.length_of(period) for period in periods]
    is_whole = attempts * SLOWEST_PLAY_S >= competition.periods * competition.period_s
    for game.period, length_s in zip(periods, lengths_s, strict=True):
        due = attempts * sum(lengths_s[: game.period]) / sum(lengths_s)
        must_tie = overtime and game.period == competition.periods
        horn_s, first_clip = game.floor.played_s + length_s, len(game.clips)
        _start_period(game)
        while (left_s := horn_s - game.floor.played_s) > LAST_PLAYS_S + TYING_S * must_tie:
            baskets = sum(clip.follows_a_basket for clip in game.clips[first_clip:])
            if game.attempts >= due and not (is_whole and left_s > baskets * LONGEST_WAIT_S):
                break
            is_far_ahead = _lead(game) >= CLOSE_POINTS and game.period <= competition.periods
            game.trip(must_lose_ball=overtime and is_far_ahead)
        while must_tie and _lead(game):
            game.trip(_lead(game) > 0, free_points=max(-_lead(game), 0))
        if game.period == periods[-1] and not _lead(game):
            game.trip(free_points=1)
        _end_period(game)


def _lead(game: Game) -> int:
    return game.scorer.score[game.floor.attacking] - game.scorer.score[1 - game.floor.attacking]


def _start_period(game: Game) -> None:
    floor, periods = game.floor, game.competition.periods
    floor.attacking = game.first_side ^ (1 < game.period < periods)
    floor.basket = game.home_basket ^ floor.attacking ^ (game.period > periods // 2)
    floor.possession_id += 1
    jumps = game.period == 1 or game.period > periods
    if game.period > 1:
        game.substitute(is_logged=False)
    game.cut()
    if jumps:
        restarts.line_up_to_jump(floor)
    else:
        restarts.line_up_to_inbound(floor, in_front_court=False)
    game.scorer.period_start()
    game.open_possession("period_start")
    if not jumps:
        restarts.inbound(floor)
        return
    winner = floor.handler = floor.attack[0]
    game.scorer.jump_ball(floor.players[4], floor.players[9], winner)
    floor.clock_runs = True
    floor.wait(0.75)
    floor.land(winner.hands, CARRY_FT)
    floor.take(winner)
    floor.start_clocks()


def _end_period(game: Game) -> None:
    floor = game.floor
    space(floor, {floor.handler: outside(floor, 0)})
    floor.dribble(6)
    floor.let_go("period_end")
    game.possessions[-1].players = list(floor.players)
    game.scorer.period_end()
    game.close_possession("period_end")
