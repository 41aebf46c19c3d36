"""What a run says as it ends."""

from collections.abc import Iterator

from nba_shots_dag.cli.shared import out
from nba_shots_dag.defs.catch_up import CatchUp
from nba_shots_dag.errors import InputError
from nba_shots_dag.home import Home
from nba_shots_dag.pipeline.games import corrected_games, rejected_files, scorable_games
from nba_shots_dag.pipeline.origins import Holdings
from nba_shots_dag.pipeline.registry import champion, decisions
from nba_shots_dag.pipeline.sweep import sweep_store
from nba_shots_dag.sources.seasons import misplaced_tables
from nba_shots_dag.storage.store import outputs_under

MOST_LISTED = 20
# Pages that answer a question lie beside these, and no run refreshes them.
_PAGES = ("calibration.html", "releases.html", "shooter*.html")


class _Caution(str):
    """A line that the reader should not miss."""


def print_summary(work: CatchUp, holdings: dict[str, Holdings]) -> None:
    home = work.project.home
    sections = {
        "Games": _games(work, holdings["games"]) if "shots" in work.branches else (),
        "Model": _model(work) if "model" in work.branches else (),
        "Shooters": _seasons(work, holdings["seasons"]) if "shooters" in work.branches else (),
        "Warehouse": [str(home.warehouse)],
        "Reports": (str(page) for name in _PAGES for page in sorted(home.reports.glob(name))),
    }
    if not work.redone:
        out.print("Nothing to do: all is up to date.")
    if home.simulated:
        out.print("These games and players are simulated.", style="yellow")
    for heading, lines in sections.items():
        for number, line in enumerate(lines):
            out.print(f"{'' if number else heading:<11}", style="bold", end="")
            out.print(line, style="yellow" if isinstance(line, _Caution) else None, soft_wrap=True)


def require_something_usable(work: CatchUp, holdings: dict[str, Holdings]) -> None:
    home, branches = work.project.home, set(work.branches)
    games = corrected_games(home).keys()
    usable = {
        "shots": games & set(holdings["games"].in_folder),
        "model": games if "shots" not in branches else (),
        "shooters": [s for s in _chosen(work, holdings["seasons"]) if not _rejection(home, s)],
    }
    if not any(usable[branch] for branch in branches):
        raise InputError(
            work.project.data,
            f"it holds nothing usable for {', '.join(sorted(branches))}",
            "See the lines above",
        )


def _games(work: CatchUp, held: Holdings) -> Iterator[str]:
    home = work.project.home
    if not held.in_folder:
        yield "Skipped: the data folder has no game files."
    else:
        games = [shots.facts for shots in corrected_games(home).values()]
        found, attempts = (sum(game[name] for game in games) for name in ("found", "attempts"))
        yield (
            f"{len(games)} ready, {len(work.redone.get('games', ()))} processed in this run. "
            f"Releases found for {found:,} of {attempts:,} attempts."
        )
        rejected = rejected_files(home)
        for file in rejected.head(MOST_LISTED).itertuples():
            yield _Caution(f"Rejected {file.source_file}: {file.reason}")
        if len(rejected) > MOST_LISTED:
            yield _Caution(f"{len(rejected)} files were rejected; the games table lists them all.")
    yield from _comings_and_goings(held)


def _model(work: CatchUp) -> Iterator[str]:
    home = work.project.home
    games, reigning = scorable_games(home), champion(home)
    if not games:
        yield "Skipped: the home has no game with a found shot."
        return
    for latest in decisions(home)[-1:]:
        if not latest.took_over:
            outcome = (
                "was turned down, so no table changed" if latest.trained else "was not trained"
            )
            yield _Caution(f"The latest model {outcome}. {latest.reason}")
        elif "shot_model" in work.redone.get("league", ()):
            yield f"A new champion. {latest.reason}"
        elif work.retrain:
            yield "Not retrained: the champion already has these games and settings."
    if reigning is None:
        return
    card = reigning.card
    briers = ", ".join(f"{name} {scores['brier']:.4f}" for name, scores in card["scores"].items())
    yield f"Champion {reigning.id}, trained on {len(card['games'])} games."
    yield f"Held-out Brier score: {briers}."
    if untrained := games.keys() - card["games"].keys():
        yield f"It scores {len(untrained)} game(s) that it has not trained on; see --retrain."
    yield from (_Caution(f"Failed check: {c.detail}") for c in reigning.checks if not c.passed)
    yield from map(_Caution, card["warnings"])
    if work.project.settings.swept and (sweep := sweep_store(work.project).current()):
        yield from map(_Caution, sweep.facts.get("warnings", ()))
        for run in sweep.facts["runs"][:MOST_LISTED]:
            swept = ", ".join(f"{name} {run[name]}" for name in work.project.settings.swept)
            yield f"Sweep: {run['brier']:.4f} for {run['model']} with {swept}."


def _seasons(work: CatchUp, held: Holdings) -> Iterator[str]:
    home, seasons = work.project.home, _chosen(work, held)
    ready = [season for season in seasons if not _rejection(home, season)]
    if not seasons:
        yield "Skipped: the data folder has no player tables under seasons/."
    elif ready:
        redone = len(work.redone.get("seasons", ()))
        yield f"{', '.join(ready)} ready, {redone} processed in this run."
    yield from (_Caution(str(error)) for error in misplaced_tables(work.project.data))
    for season in seasons:
        if reason := _rejection(home, season):
            yield _Caution(f"Rejected {season}: {reason}")
        for output in outputs_under(home.seasons / season):
            yield from map(_Caution, output.facts.get("warnings", ()))
    yield from _comings_and_goings(held)


def _comings_and_goings(held: Holdings) -> Iterator[str]:
    if held.removed:
        yield f"Removed {len(held.removed)} that left the data folder."
    if elsewhere := len(held.origins) - len(held.in_folder):
        yield f"The home also keeps {elsewhere} from other data folders."


def _chosen(work: CatchUp, held: Holdings) -> list[str]:
    return sorted(work.seasons or held.in_folder)


def _rejection(home: Home, season: str) -> str | None:
    reasons = (output.facts.get("rejected") for output in outputs_under(home.seasons / season))
    return next(filter(None, reasons), None)
