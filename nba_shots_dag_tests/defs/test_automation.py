import shutil

import dagster as dg
import pytest

from nba_shots_dag.definitions import defs
from nba_shots_dag.defs import automation
from nba_shots_dag.defs.environment import resources_for
from nba_shots_dag.defs.instance import alive, fail_killed_runs
from nba_shots_dag.defs.jobs import definitions
from nba_shots_dag.pipeline.project import Project
from nba_shots_dag.settings import Settings
from nba_shots_dag.storage.models import decisions


@pytest.fixture
def site(tiny_site):
    return tiny_site


def definitions_for(site):
    return definitions(resources_for(Project(site.home, site.data, Settings())))


@pytest.fixture
def instance():
    with dg.DagsterInstance.ephemeral() as instance:
        yield instance


@pytest.fixture
def look(site, instance):
    """One tick of a sensor, which remembers its cursor; true if it asked for a run."""
    cursors = {}

    def look(sensor):
        cursor, loaded = cursors.get(sensor.name), definitions_for(site)
        with dg.build_sensor_context(
            instance, cursor, definitions=loaded, resources=loaded.resources
        ) as c:
            result = sensor.evaluate_tick(c)
        cursors[sensor.name] = result.cursor
        return bool(result.run_requests)

    return look


def test_a_run_is_asked_for_once_after_the_copying_ends(site, look):
    def looks():
        return [look(automation.process_changes) for _ in range(3)]

    assert looks() == [False, True, False]
    for size in range(1, 4):
        (site.data / "arriving.7z").write_bytes(bytes(size))
        assert not look(automation.process_changes)
    assert looks() == [True, False, False]

    next(site.data.glob("events/*")).write_text("")
    assert looks() == [False, True, False]
    for preset in ("quick", None):
        Settings(preset).save(site.home.settings_file)
        assert looks() == [False, True, False]


def test_partitions_follow_the_data_folder(site, look, instance):
    def partitions_after_a_look():
        look(automation.register_files)
        return instance.get_dynamic_partitions("games")

    assert partitions_after_a_look() == []
    assert partitions_after_a_look() == ["0091500001", "0091500002", "0091500003"]
    site.game_files[0].unlink()
    assert len(partitions_after_a_look()) == 3
    assert len(partitions_after_a_look()) == 2


def test_the_sensors_wait_for_a_folder_with_nothing_in_it(site, look):
    shutil.rmtree(site.data)
    site.data.mkdir()
    assert not any(look(s) for s in [automation.register_files, automation.process_changes] * 2)
    assert not site.home.root.exists()


def test_a_typo_in_the_settings_fails_a_run_and_then_every_tick(site, look):
    site.home.create()
    site.home.settings_file.write_text("graphs: {neighbors: 3}")
    assert [look(automation.process_changes) for _ in range(2)] == [False, True]
    result = site.launch("catch_up")
    assert not result.success
    assert any("did you mean neighbours" in str(event) for event in result.all_events)
    with pytest.raises(dg.Failure, match="did you mean neighbours"):
        look(automation.process_changes)


def test_the_weekly_run_catches_up_and_tries_to_train_only_on_new_data(site, instance):
    def weekly():
        [request] = automation.weekly_retrain.evaluate_tick(
            dg.build_schedule_context(repository_def=defs.get_repository_def())
        ).run_requests
        assert site.launch(
            "catch_up", **request.run_config["resources"]["project"]["config"]
        ).success
        return len(decisions(site.home))

    assert weekly() == weekly() == 1
    assert site.query("SELECT status FROM games") == [("ok",)] * 3


def test_a_killed_run_is_cleared_and_a_live_one_is_not(site, instance):
    site.home.create()
    live, killed = (
        instance.create_run_for_job(
            defs.resolve_job_def("catch_up"), status=dg.DagsterRunStatus.STARTED
        ).run_id
        for _ in range(2)
    )
    (site.home.locks / f"{killed}.run").touch()
    with alive(site.home, live):
        fail_killed_runs(instance, site.home)
    assert instance.get_run_by_id(killed).is_failure
    assert not instance.get_run_by_id(live).is_finished
