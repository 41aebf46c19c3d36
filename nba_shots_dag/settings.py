"""The settings file. Its names, types and help all come from the stages' own dataclasses."""

import dataclasses
import difflib
import itertools
import json
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_type_hints

import yaml
from pydantic import TypeAdapter, ValidationError

from nba_shots_dag.atomic import replacing
from nba_shots_dag.errors import InputError, SettingsError, require_setting
from nba_shots_dag.graphs.settings import GraphSettings
from nba_shots_dag.model.settings import PRESETS, ModelSettings
from nba_shots_dag.shooters.settings import ShooterSettings

SECTIONS: dict[str, type] = {
    "graphs": GraphSettings,
    "model": ModelSettings,
    "shooters": ShooterSettings,
}
TYPES = {section: get_type_hints(stage) for section, stage in SECTIONS.items()}
TYPES["sweep"] = {
    name: tuple[kind, ...]  # type: ignore[valid-type]
    for name, kind in (TYPES["graphs"] | TYPES["model"]).items()
}
MOST_SWEEP_RUNS = 200
LARGEST_FILE_BYTES = 100_000


@dataclass(frozen=True)
class Recipe:
    """All the settings that go into one shot model."""

    graphs: GraphSettings
    model: ModelSettings
    start: str | None = None  # the id of the model that it starts from


@dataclass(frozen=True)
class Settings:
    """What the user chose, by section. All else follows the preset and the defaults."""

    preset: str | None = None
    chosen: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require_setting(
            self.preset is None or self.preset in PRESETS,
            f"preset is {self.preset!r}; give one of {', '.join(PRESETS)}.",
        )
        runs = math.prod(map(len, self.swept.values()))
        require_setting(
            1 <= runs <= MOST_SWEEP_RUNS,
            f"the sweep has {runs} combinations; give 1 to {MOST_SWEEP_RUNS}.",
        )
        # Each stage checks its own values as it is built.
        _ = self.shooters, self.recipe("cpu"), self.sweep("cpu")

    @property
    def graphs(self) -> GraphSettings:
        return GraphSettings(**self._section("graphs"))

    @property
    def shooters(self) -> ShooterSettings:
        return ShooterSettings(**self._section("shooters"))

    @property
    def swept(self) -> Mapping[str, tuple]:
        return self._section("sweep")

    def preset_on(self, device: str) -> str:
        return self.preset or ("thorough" if device.startswith("cuda") else "standard")

    def recipe(self, device: str) -> Recipe:
        model = dataclasses.replace(PRESETS[self.preset_on(device)], **self._section("model"))
        return Recipe(self.graphs, model)

    def sweep(self, device: str) -> list[tuple[dict[str, Any], Recipe]]:
        """Each combination of the swept values, with the recipe that it makes."""
        swept, base = self.swept, self.recipe(device)
        points = [dict(zip(swept, row, strict=True)) for row in itertools.product(*swept.values())]
        return [(point, _varied(base, point)) for point in points if point]

    def with_changes(self, changes: Mapping[Any, Any]) -> "Settings":
        """These settings overlaid with a mapping shaped like the settings file."""
        given = _known("the settings", changes, ["preset", *TYPES])
        preset = given.pop("preset", self.preset)
        chosen = dict(self.chosen)
        for section, values in given.items():
            for name, value in _known(section, values, TYPES[section]).items():
                chosen[section] = {**chosen.get(section, {}), name: _typed(section, name, value)}
        return Settings(None if preset is None else _tidy(preset), chosen)

    def with_parts_of(self, other: "Settings", parts: Collection[str]) -> "Settings":
        """These settings, with the preset or whole sections taken from `other`."""
        chosen = {name: (other if name in parts else self)._section(name) for name in TYPES}
        preset = other.preset if "preset" in parts else self.preset
        return Settings(preset, {name: values for name, values in chosen.items() if values})

    def value(self, name: str) -> Any:
        """What was chosen for "preset" or a section, or what holds for such as "shooters.seed"."""
        section, _, setting = name.partition(".")
        if not setting:
            return self.preset if name == "preset" else self._section(name)
        return getattr(
            self.recipe("cpu").model if section == "model" else getattr(self, section), setting
        )

    def changes_from(self, before: "Settings") -> list[str]:
        chosen = (settings.lasting for settings in (before, self))
        names = {f"{s}.{name}" for some in chosen for s in SECTIONS for name in some.get(s, ())}
        values = {
            name: (before.value(name), self.value(name)) for name in ("preset", *sorted(names))
        }
        return [
            f"{name}: {_shown(old)} → {_shown(new)}"
            for name, (old, new) in values.items()
            if old != new
        ]

    @property
    def lasting(self) -> dict[str, Any]:
        """All but the sweep, which would otherwise run again with every new game."""
        kept = {section: values for section, values in self.chosen.items() if section != "sweep"}
        return {"preset": self.preset, **kept}

    def save(self, path: Path) -> None:
        """A file that says the same is left alone, with its comments."""
        if not path.exists() or read_settings(path).lasting != self.lasting:
            with replacing(path) as scratch:
                scratch.write_text(yaml.safe_dump(self.lasting, sort_keys=False), encoding="utf-8")

    def _section(self, name: str) -> Mapping[str, Any]:
        return self.chosen.get(name, {})


def read_settings(path: Path) -> Settings:
    """Read a YAML or JSON settings file."""
    fix = "Correct it; `nba-shots settings` prints a file with every setting"
    try:
        if path.stat().st_size > LARGEST_FILE_BYTES:
            raise SettingsError(f"it is larger than {LARGEST_FILE_BYTES:,} bytes")
        content = yaml.load(path.read_bytes(), _SettingsLoader)
        require_setting(content is not None, "it is empty")
        return Settings().with_changes(content)
    except OSError as error:
        raise InputError(path, f"it cannot be read ({error.strerror})", "Check the path") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(path, f"it is not YAML ({' '.join(str(error).split())})", fix) from error
    except SettingsError as error:
        raise InputError(path, str(error).rstrip("."), fix) from error


class _SettingsLoader(yaml.BaseLoader):
    """Leaves values as text for their declared types to read, so that 010 is not eight."""

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        # A few nested aliases would stand for billions of values.
        require_setting(not self.check_event(yaml.AliasEvent), "it has an alias; write it out")
        return super().compose_node(parent, index)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        seen = set()
        for key, _ in node.value:
            require_setting(
                _tidy(key.value) not in seen,
                f"line {key.start_mark.line + 1} gives {key.value} a second time",
            )
            seen.add(_tidy(key.value))
        return {name: value for name, value in mapping.items() if value not in ("", "null", "~")}


def _shown(value: Any) -> str:
    return "the default" if value is None else json.dumps(value).strip('"')


def _tidy(name: Any) -> str:
    return str(name).strip().lower().replace("-", "_").replace(" ", "_")


def _known(where: str, values: Any, names: Collection[str]) -> dict[str, Any]:
    require_setting(isinstance(values, Mapping), f"{where} must be lines of `name: value`.")
    given = {_tidy(name): value for name, value in values.items() if value is not None}
    for name in given.keys() - set(names):
        raise SettingsError(f"there is no {name!r:.60} in {where}; {_hint(name, names)}")
    return given


def _hint(name: str, names: Collection[str]) -> str:
    if sections := [section for section in SECTIONS if name in TYPES[section]]:
        return f"it belongs under {' or '.join(sections)}."
    close = difflib.get_close_matches(name, names, n=1)
    return f"did you mean {close[0]}?" if close else f"the names are {', '.join(names)}."


def _typed(section: str, name: str, value: Any) -> Any:
    if (section, name) == ("sweep", "losses") and isinstance(value, list):
        value = [[losses] if isinstance(losses, str) else losses for losses in value]
    try:
        return TypeAdapter(TYPES[section][name], config={"allow_inf_nan": False}).validate_python(
            value
        )
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].lower().replace("valid tuple", "list in square brackets")
        raise SettingsError(f"{section}.{name} has {first['input']!r:.60}: {problem}.") from error


def _varied(recipe: Recipe, point: dict[str, Any]) -> Recipe:
    def of(section: str) -> dict[str, Any]:
        return {name: value for name, value in point.items() if name in TYPES[section]}

    return Recipe(
        dataclasses.replace(recipe.graphs, **of("graphs")),
        dataclasses.replace(recipe.model, **of("model")),
    )
