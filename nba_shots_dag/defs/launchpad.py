"""The settings as Dagster config, so that the launchpad offers what the settings file does."""

import dataclasses
from typing import Any, get_args, get_origin

import dagster as dg
import pydantic

from nba_shots_dag.model.settings import PRESETS
from nba_shots_dag.settings import SECTIONS, TYPES


def _with_lists(kind: Any) -> Any:
    if get_origin(kind) is tuple:
        return list[_with_lists(get_args(kind)[0])]  # type: ignore[misc]
    return kind


def _optional(kind: Any, description: str | None) -> Any:
    return kind | None, pydantic.Field(default=None, description=description)


def _section(name: str) -> type[dg.Config]:
    declared = dataclasses.fields(SECTIONS[name]) if name in SECTIONS else ()
    helps = {field.name: field.metadata["help"] for field in declared}
    fields = {
        setting: _optional(_with_lists(kind), helps.get(setting, "The values to try."))
        for setting, kind in TYPES[name].items()
    }
    return pydantic.create_model(f"{name.title()}Config", __base__=dg.Config, **fields)


SettingsConfig = pydantic.create_model(
    "SettingsConfig",
    __base__=dg.Config,
    preset=_optional(str, f"One of {', '.join(PRESETS)}."),
    **{name: _optional(_section(name), None) for name in TYPES},
)
