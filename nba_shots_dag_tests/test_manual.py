"""The manual's snippets run, its links lead somewhere, and it names every table."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from nba_shots_dag.cli.main import app
from nba_shots_dag.warehouse.tables import declared_tables
from nba_shots_dag_tests.homes import nba_shots

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These download, serve until they are stopped, or take minutes. They have tests of their own.
ONLY_PARSED = {"fetch", "ui", "explore", "demo", "run"}
A_SHOT = """
SELECT game_id || ':' || event_id, game_id, abbreviation, shooter_id::TEXT
FROM shots JOIN shot_quality USING (game_id, event_id) JOIN teams USING (team_id)
ORDER BY count(*) OVER (PARTITION BY shooter_id) DESC, game_id, event_id LIMIT 1
"""


def snippets(page):
    return re.findall(r"^```(sh|python|sql)\n(.*?)^```", page.read_text(), re.M | re.S)


@pytest.fixture(scope="module")
def site(built_site, tmp_path_factory):
    return built_site.copy(tmp_path_factory.mktemp("manual") / "site")


@pytest.mark.parametrize("page", [*filter(snippets, PAGES)], ids=lambda page: page.name)
def test_every_snippet_runs(page, site, tmp_path, monkeypatch):
    [found] = site.query(A_SHOT)
    values = dict(zip(("GAME:EVENT", "GAME", "TEAM", "PLAYER"), found, strict=True))
    values |= {"DATA": site.data.as_posix(), "HOME": site.home.root.as_posix()}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NBA_SHOTS_HOME", values["HOME"])
    monkeypatch.setattr("webbrowser.open", print)
    names = {}
    for language, text in snippets(page):
        text = re.sub(rf"\b({'|'.join(values)})\b", lambda word: values[word[0]], text)
        if language == "python":
            exec(text, names)
        elif language == "sql":
            site.query(text)  # Eight games are too few for a ranking or a forecast to have rows.
        else:
            for line in re.findall(r"^nba-shots (.*)", text.replace("\\\n", " "), re.M):
                call(shlex.split(line, comments=True))


def test_the_example_of_a_stage_is_the_one_that_is_tested():
    [example] = re.findall(r"```py\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.S)
    assert example in (Path(__file__).parent / "pipeline/extra_stage.py").read_text()


def call(words):
    name, *arguments = words[: words.index(">")] if ">" in words else words
    if name not in ONLY_PARSED:
        assert nba_shots(name, *arguments)
        return
    command = typer.main.get_command(app).commands[name]
    command.make_parser(typer.Context(command)).parse_args(arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_readme_lists_every_page_and_the_warehouses_page_every_table():
    assert [page.name for page in PAGES[1:] if page.name not in PAGES[0].read_text()] == []
    listed = (ROOT / "docs" / "warehouse.md").read_text()
    assert [table.name for table in declared_tables() if f"`{table.name}`" not in listed] == []
