from nba_shots_dag_tests.homes import Site, nba_shots


def test_the_demo_says_that_it_is_simulated_and_is_done_only_once(tmp_path, monkeypatch):
    """With one game and no season, for speed: `built_site` takes every stage through its paces."""
    monkeypatch.setattr("nba_shots_dag.cli.demo.GAMES", 1)
    monkeypatch.setattr("nba_shots_dag.cli.demo.SEASONS", ())
    site = Site(tmp_path)
    environment = {"NBA_SHOTS_HOME": str(site.home.root)}

    assert "These games and players are simulated" in nba_shots("demo", **environment)
    assert site.query("SELECT simulated FROM provenance") == [(True,)]
    assert site.query("SELECT count(*) > 100 FROM shots") == [(True,)]
    assert "simulated" in site.home.release_report.read_text().lower()

    again = nba_shots("demo", **environment)
    assert "Nothing to do" in again
    assert "Simulating" not in again
