"""Where a game's stored log keeps what its provider found: releases, possessions and the like."""

from pathlib import Path

import pandas as pd

RELEASES = "releases"


def given_file(log_folder: Path, name: str) -> Path:
    return log_folder / f"given_{name}.parquet"


def given_names(log_folder: Path) -> list[str]:
    return sorted(file.stem.removeprefix("given_") for file in log_folder.glob("given_*"))


def read_given(log_folder: Path, name: str) -> pd.DataFrame | None:
    file = given_file(log_folder, name)
    return pd.read_parquet(file) if file.exists() else None
