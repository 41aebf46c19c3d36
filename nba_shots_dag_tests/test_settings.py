import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nba_shots_dag.errors import InputError
from nba_shots_dag.model.settings import PRESETS
from nba_shots_dag.settings import TYPES, Settings, read_settings
from nba_shots_dag_tests.homes import nba_shots


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("settings") / "mine.yaml"

    def read(text, encoding="utf-8"):
        path.write_text(text, encoding=encoding)
        return read_settings(path)

    return read


def test_the_default_preset_follows_the_device():
    assert Settings().recipe("cpu").model == PRESETS["standard"]
    assert Settings().recipe("cuda:1").model == PRESETS["thorough"]


def test_chosen_values_lie_over_the_preset(read):
    model = read("preset: paper\nmodel: {width: 12, learning_rate: 1e-3}").recipe("cuda").model
    assert (model.architecture, model.width, model.learning_rate) == ("paper", 12, 0.001)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Graphs:\r\n  Frame-Offsets-S: [2, 1.0, 0]\r\n  neighbours: 010\r\n", "utf-8-sig"),
        (
            "---\ngraphs:\n  frame_offsets_s:\n  - 2\n  - 1\n  - 0\n  neighbours: '10'\nmodel:",
            "utf-16",
        ),
        ('{"graphs": {"frame_offsets_s": [2, 1, 0], "neighbours": 10.0}, "model": null}', "utf-8"),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(read, text, encoding):
    graphs = read(text, encoding).graphs
    assert (graphs.frame_offsets_s, graphs.neighbours) == ((2, 1, 0), 10)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("graphs: {neighbors: 3}", "did you mean neighbours?"),
        ("neighbours: 3", "it belongs under graphs"),
        ("graphs: {neighbours: 3.5}", "graphs.neighbours has '3.5'"),
        ("graphs: {neighbours: 11}", "give 1 to 10"),
        ("model: {learning_rate: nan}", "finite"),
        ("model:\n  width: 8\n  Width: 16", "line 3 gives Width a second time"),
        ("sweep: {width: 8}", "square brackets"),
        ("sweep: {width: []}", "0 combinations"),
        ("sweep: {neighbours: [3, 30]}", "give 1 to 10"),
        ("preset: fast", "give one of"),
        ("- a list", "name: value"),
        ("graphs: {", "not YAML"),
        ("graphs: &a {neighbours: 3}\nmodel: *a", "it has an alias"),
        ("", "it is empty"),
        ("#" * 200_000, "larger than"),
    ],
    ids=range(15),
)
def test_a_wrong_file_is_refused_with_its_name_and_the_cause(read, text, cause):
    with pytest.raises(InputError, match=rf"mine\.yaml: .*{re.escape(cause)}"):
        read(text)


@given(st.lists(st.sampled_from([*"\n :,[]{}-&*!01.'", *TYPES, *TYPES["graphs"], "preset"])))
def test_any_text_is_read_or_refused(read, pieces):
    try:
        settings = read("".join(pieces))
    except InputError as error:
        settings = error
    assert isinstance(settings, Settings | InputError)


def test_a_sweep_is_every_combination(read):
    settings = read("model: {layers: 3}\nsweep: {neighbours: [2, 3], width: [8, 16]}")
    recipes = [recipe for _, recipe in settings.sweep("cpu")]
    assert [(r.graphs.neighbours, r.model.width, r.model.layers) for r in recipes] == [
        (2, 8, 3),
        (2, 16, 3),
        (3, 8, 3),
        (3, 16, 3),
    ]


def test_a_sweep_may_name_the_losses_plainly(read):
    recipes = read("sweep: {losses: [brier, log_loss]}").sweep("cpu")
    assert [recipe.model.losses for _, recipe in recipes] == [("brier",), ("log_loss",)]


def test_a_home_keeps_all_but_the_sweep(read, tmp_path):
    kept = "preset: quick\ngraphs: {frame_offsets_s: [1, 0]}\nmodel: {learning_rate: 1e-5}\n"
    read(kept + "sweep: {width: [8]}").save(tmp_path / "settings.yaml")
    assert read_settings(tmp_path / "settings.yaml") == read(kept)


def test_the_printed_file_holds_every_default(read, tmp_path):
    printed = nba_shots("settings", "--home", tmp_path)
    assert read(printed) == Settings()
    chosen = read(re.sub(r"# (\w+: )", r"\1", printed.partition("sweep:")[0]))
    assert (chosen.recipe("cpu"), chosen.shooters) == (
        Settings().recipe("cpu"),
        Settings().shooters,
    )
    assert all(chosen.chosen[section].keys() == TYPES[section].keys() for section in chosen.chosen)
