"""The stages that draw on every game, and when each is stale."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from nba_shots_dag.home import Home
from nba_shots_dag.pipeline import scores
from nba_shots_dag.pipeline.games import (
    corrected_games,
    load_shots,
    load_tracking,
    scorable_games,
)
from nba_shots_dag.pipeline.pages import REPORT_FILE, is_published, publish_page
from nba_shots_dag.pipeline.registry import champion
from nba_shots_dag.pipeline.versions import CODE_VERSIONS
from nba_shots_dag.storage.store import Facts, Output, Store, fingerprint

# What the result depends on, and how to build it. None when there is nothing to work from.
Plan = tuple[object, Callable[[Path], Facts]] | None


@dataclass(frozen=True)
class LeagueStage:
    name: str
    plan: Callable[[Home], Plan]
    page: Callable[[Home], Path] | None = None

    def is_stale(self, home: Home) -> bool:
        plan, output = self.plan(home), self._store(home).current()
        if plan is None or output is None:
            return (plan is None) != (output is None)
        taken_down = self.page is not None and not is_published(output, self.page(home))
        return taken_down or output.fingerprint != self._wanted(plan[0])

    def refresh(self, home: Home) -> Output | None:
        """Bring it up to date. With nothing to work from, its old result goes."""
        plan = self.plan(home)
        if plan is None:
            if self.page:
                self.page(home).unlink(missing_ok=True)
            self._store(home).clear()
            return None
        inputs, build = plan
        output = self._store(home).ensure(self._wanted(inputs), build)
        if self.page:
            publish_page(output, self.page(home))
        return output

    def _wanted(self, inputs: object) -> str:
        return fingerprint(self.name, CODE_VERSIONS[self.name], inputs)

    def _store(self, home: Home) -> Store:
        return Store(home.league / self.name)


def _plan_scoring(store: Callable[[scores.Scorer, Path], Facts], home: Home) -> Plan:
    stored, games = champion(home), scorable_games(home)
    if not (stored and games):
        return None
    scorer = scores.Scorer(home, stored, games)
    return (stored.id, games), lambda folder: {"model_id": stored.id, **store(scorer, folder)}


def _plan_release_report(home: Home) -> Plan:
    games = {game_id: shots.fingerprint for game_id, shots in corrected_games(home).items()}

    def build(folder: Path) -> Facts:
        from nba_shots_dag.reports.releases import write_release_report

        shots, tracking = load_shots(home, games), partial(load_tracking, home)
        write_release_report(folder / REPORT_FILE, shots, tracking, simulated=home.simulated)
        return {"games": len(games), "attempts": len(shots)}

    return (games, build) if games else None


RELEASE_REPORT = LeagueStage(
    "release_report", _plan_release_report, lambda home: home.release_report
)
SHOT_QUALITY = LeagueStage("shot_quality", partial(_plan_scoring, scores.store_quality))
EMBEDDINGS = LeagueStage("embeddings", partial(_plan_scoring, scores.store_embeddings))
CALIBRATION_REPORT = LeagueStage(
    "calibration_report",
    partial(_plan_scoring, scores.store_report),
    lambda home: home.model_report,
)
MODEL_STAGES = (SHOT_QUALITY, EMBEDDINGS, CALIBRATION_REPORT)
