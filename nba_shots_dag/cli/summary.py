"""What a run says as it ends."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from nba_shots_dag.cli.shared import out
from nba_shots_dag.errors import InputError
from nba_shots_dag.pipeline.games import corrected_shots
from nba_shots_dag.pipeline.league import game_list
from nba_shots_dag.pipeline.progress import Progress
from nba_shots_dag.pipeline.registry import model_sweep, shot_model
from nba_shots_dag.pipeline.scores import shot_quality
from nba_shots_dag.pipeline.seasons import three_point_rating
from nba_shots_dag.pipeline.stage import Grain, Stage
from nba_shots_dag.storage.origins import Holdings

MOST_LISTED = 20


class _Caution(str):
    """A line that the reader should not miss."""


@dataclass(frozen=True)
class Summary:
    """The home after a run of `stages`, and the keys that each of them built in it."""

    progress: Progress
    stages: list[Stage]
    holdings: dict[Grain, Holdings]
    redone: dict[str, set[str]]

    def print(self) -> None:
        home = self.progress.project.home
        pages = (s.page_path(home, key) for s in self.stages for key in self.progress.keys(s.grain))
        sections = {
            "Games": self._section("shots", self._games()),
            "Model": self._section("model", self._model()),
            "Shooters": self._section("shooters", self._seasons()),
            "Warehouse": self._section("warehouse", [str(home.warehouse)]),
            "Reports": sorted(str(page) for page in pages if page and page.exists()),
        }
        if not self.redone:
            out.print("Nothing to do: all is up to date.")
        if home.simulated:
            out.print("These games and players are simulated.", style="yellow")
        for heading, lines in sections.items():
            for number, line in enumerate(lines):
                out.print(f"{'' if number else heading:<11}", style="bold", end="")
                out.print(
                    line, style="yellow" if isinstance(line, _Caution) else None, soft_wrap=True
                )

    def require_something_usable(self) -> None:
        branches = {stage.branch for stage in self.stages} - {"warehouse"}
        games = self._usable(corrected_shots)
        usable = {
            "shots": self._in_folder(Grain.GAME) & games.keys(),
            "model": games if "shots" not in branches else (),
            "shooters": self._in_folder(Grain.SEASON) & self._usable(three_point_rating).keys(),
        }
        if not any(usable[branch] for branch in branches):
            raise InputError(
                self.progress.project.data,
                f"it holds nothing usable for {', '.join(sorted(branches))}",
                "See the lines above",
            )

    def _section(self, branch: str, lines: Iterable[str]) -> Iterator[str]:
        """Its own lines, and then every warning and failed check of its stages."""
        stages, progress = [stage for stage in self.stages if stage.branch == branch], self.progress
        if stages:
            yield from lines
        for stage in stages:
            # The list of games names their files, and so says best why one was rejected.
            keys = () if stage in game_list.inputs else progress.keys(stage.grain)
            cautions = list(progress.cautions(stage, keys))
            yield from map(_Caution, cautions[:MOST_LISTED])
            if more := cautions[MOST_LISTED:]:
                yield _Caution(f"And {len(more)} more, which Dagster lists under {stage.name}.")

    def _games(self) -> Iterator[str]:
        games = self._usable(corrected_shots).values()
        found, sound, attempts = (sum(g[n] for g in games) for n in ("found", "sound", "attempts"))
        if self._in_folder(Grain.GAME):
            yield (
                f"{len(games)} ready, {self._processed(Grain.GAME)} processed in this run. "
                f"Releases found for {found:,} of {attempts:,} attempts; "
                f"{found - sound:,} of them are in doubt."
            )
        else:
            yield "Skipped: the data folder has no game files."
        yield from _comings_and_goings(self.holdings[Grain.GAME])

    def _model(self) -> Iterator[str]:
        model = self.progress.result(shot_model)
        if model is None or model.unusable:
            yield "Skipped: the home has no model, or no game with a sound shot."
            return
        facts = model.facts
        if facts.get("_crowned") and shot_model.name in self.redone:
            yield f"A new champion. {facts['latest decision']}"
        elif self.progress.project.retrain and not facts["faults"]["latest_took_over"]:
            yield "Not retrained: the champion already has these games and settings."
        briers = ", ".join(f"{s['model']} {s['brier']:.4f}" for s in facts["held-out scores"])
        yield f"Champion {facts['champion']}, trained on {facts['games']} games."
        yield f"Held-out Brier score: {briers}."
        for quality in self._usable(shot_quality).values():
            if untrained := quality["untrained_games"]:
                yield f"It scores {untrained} game(s) that it has not trained on; see --retrain."
        swept = self.progress.project.settings.swept
        for sweep in self._usable(model_sweep).values() if swept else ():
            for run in sweep["runs"][:MOST_LISTED]:
                values = ", ".join(f"{name} {run.get(name)}" for name in swept)
                yield f"Sweep: {run['brier']:.4f} for {run['model']} with {values}."

    def _seasons(self) -> Iterator[str]:
        if not self._in_folder(Grain.SEASON):
            yield "Skipped: the data folder has no player tables under seasons/."
        elif ready := self._usable(three_point_rating):
            processed = self._processed(Grain.SEASON)
            yield f"{', '.join(ready)} ready, {processed} processed in this run."
        if corrected_shots not in self.stages:  # Otherwise the list of games has named them.
            unused = list(self.progress.project.catalog().unused.items())[:MOST_LISTED]
            yield from (_Caution(f"Not used: {name}: {reason}") for name, reason in unused)
        yield from _comings_and_goings(self.holdings[Grain.SEASON])

    def _usable(self, stage: Stage) -> dict[str, dict]:
        return {k: o.facts for k, o in self.progress.results(stage).items() if not o.unusable}

    def _in_folder(self, grain: Grain) -> set[str]:
        held = self.holdings.get(grain)
        return {*held.in_folder, *held.poorer} if held else set()

    def _processed(self, grain: Grain) -> int:
        own = (self.redone.get(stage.name, ()) for stage in self.stages if stage.grain == grain)
        return len(set().union(*own))


def _comings_and_goings(held: Holdings) -> Iterator[str]:
    if held.removed:
        yield f"Removed {len(held.removed)} that left the data folder."
    for game_id in held.poorer[:MOST_LISTED]:
        yield _Caution(
            f"Game {game_id} stays as {held.origins[game_id]} has it: the copy here lacks its "
            "play-by-play or shot chart."
        )
    if elsewhere := len(held.origins) - len(held.in_folder):
        yield f"The home also keeps {elsewhere} from other data folders."
