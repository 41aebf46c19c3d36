import dagster as dg
import pytest

from nba_shots_dag.defs import automation
from nba_shots_dag.defs.environment import resources_for
from nba_shots_dag.defs.instance import alive, fail_killed_runs
from nba_shots_dag.settings import Settings
from nba_shots_dag.simulation.league import simulate_league
from nba_shots_dag.storage.models import decisions
from nba_shots_dag_tests.homes import Site


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path)
    simulate_league(site.data, 2, plays_per_game=6, formats=[".json"])
    return site


@pytest.fixture
def instance():
    with dg.DagsterInstance.ephemeral() as instance:
        yield instance


@pytest.fixture
def look(site, instance):
    """One tick of a sensor, which remembers its cursor; true if it asked for a run."""
    cursors = {}

    def look(sensor):
        resources = resources_for(site.home, site.data)
        with dg.build_sensor_context(instance, cursors.get(sensor.name), resources=resources) as c:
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
    assert partitions_after_a_look() == ["0091500001", "0091500002"]
    site.game_files[0].unlink()
    assert len(partitions_after_a_look()) == 2
    assert len(partitions_after_a_look()) == 1


def test_the_sensors_wait_for_a_folder_with_nothing_in_it(site, look):
    for path in site.game_files:
        path.unlink()
    assert not any(look(s) for s in [automation.register_files, automation.process_changes] * 2)
    assert not site.home.root.exists()


def test_the_weekly_run_catches_up_and_tries_to_train_only_on_new_data(site, instance):
    def weekly():
        [request] = automation.weekly_retrain.evaluate_tick(
            dg.build_schedule_context()
        ).run_requests
        resources = resources_for(site.home, site.data)
        automation.catch_up.execute_in_process(request.run_config, instance, resources=resources)
        return len(decisions(site.home))

    assert weekly() == weekly() == 1
    assert site.query("SELECT status FROM games") == [("ok",)] * 2


def test_a_killed_run_is_cleared_and_a_live_one_is_not(site, instance):
    site.home.create()
    live, killed = (
        instance.create_run_for_job(automation.catch_up, status=dg.DagsterRunStatus.STARTED).run_id
        for _ in range(2)
    )
    (site.home.locks / f"{killed}.run").touch()
    with alive(site.home, live):
        fail_killed_runs(instance, site.home)
    assert instance.get_run_by_id(killed).is_failure
    assert not instance.get_run_by_id(live).is_finished
