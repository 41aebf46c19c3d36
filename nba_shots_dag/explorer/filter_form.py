"""The one form of filters, made from their declaration."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from flask import g, request

from nba_shots_dag.answers import charts, names
from nba_shots_dag.answers.filters import FILTERS, Filter
from nba_shots_dag.answers.selection import Selection
from nba_shots_dag.reports.text import counted


@dataclass(frozen=True)
class Field:
    declared: Filter
    options: Mapping[str, str]
    """The words for each value. Empty if the value is typed."""
    values: list[str]

    @property
    def words(self) -> str:
        if self.declared.name == "last":
            return f"Last games: {self.values[0]}"
        if self.declared.name == "game" and len(self.values) > 1:
            return counted(len(self.values), "chosen game")
        shown = (self.options.get(value, value) for value in self.values)
        return f"{self.declared.label}: {', '.join(shown)}"


@dataclass(frozen=True)
class FilterForm:
    fields: dict[str, Field]
    players: list[str]


def filter_form(selection: Selection | None, fixed: Collection[str] = ()) -> FilterForm:
    """It shows what the filters were taken to mean, or without a `selection` what was typed."""
    players = names.players(g.warehouse)
    known = [player.name for player in players]
    # Namesakes can be told apart only by their ids.
    spelled = {str(each.id): each.name for each in players if known.count(each.name) == 1}
    values = _values(selection, spelled) if selection else request.args.to_dict(flat=False)
    options: dict[str, dict[str, str]] = {
        "team": {str(team.id): team.name for team in names.teams(g.warehouse)},
        "flag": {"1": "Yes", "0": "No"},
    }
    seasons = {str(season): str(season) for season in charts.list_seasons(g.warehouse)}
    fields = {}
    for declared in (each for name, each in FILTERS.items() if name not in fixed):
        name, given = declared.name, [each for each in values.get(declared.name, []) if each]
        choices = {str(value): words.capitalize() for value, words in declared.choices.items()}
        offered = seasons if name == "season" else options.get(declared.kind, choices)
        fields[name] = Field(declared, offered, given)
    return FilterForm(fields, list(spelled.values()))


def _values(selection: Selection, player_names: Mapping[str, str]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for declared, value in selection.asked.given():
        text = str(selection.season if declared.name == "season" else value)
        shown = {"player": player_names, "flag": {"True": "1", "False": "0"}}.get(declared.kind, {})
        values.setdefault(declared.name, []).append(shown.get(text, text))
    return values
