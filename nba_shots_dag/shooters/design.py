"""From a DataFrame to the standardised numbers that the models are fitted on, and back."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nba_shots_dag.errors import NbaShotsError

INTERCEPT = "intercept"
MIN_ROWS = 20
MAX_PREDICTORS = 500


@dataclass(frozen=True)
class Scaling:
    """How the predictors and the response were standardised. Binary predictors stay 0 and 1."""

    centres: pd.Series
    scales: pd.Series
    response_centre: float
    response_scale: float

    @classmethod
    def of(cls, predictors: pd.DataFrame, response: pd.Series) -> "Scaling":
        """The means and standard deviations of these rows."""
        is_binary = ((predictors == 0) | (predictors == 1)).all()
        return cls(
            centres=predictors.mean().mask(is_binary, 0),
            scales=predictors.std().mask(is_binary | ~varies(predictors), 1),
            response_centre=float(response.mean()),
            response_scale=float(response.std()) or 1.0,
        )

    def predictors(self, frame: pd.DataFrame) -> np.ndarray:
        """The standardised predictors of any rows."""
        values = frame[self.centres.index].to_numpy(dtype=float)
        return (values - self.centres.to_numpy()) / self.scales.to_numpy()

    def response(self, response: pd.Series) -> np.ndarray:
        """The standardised response.

        Rounding removes the last bits, in which another unit would differ, so that the same seed
        gives the same chain in any unit.
        """
        values = response.to_numpy(dtype=float)
        return ((values - self.response_centre) / self.response_scale).round(8)

    def in_response_units(self, beta: np.ndarray) -> np.ndarray:
        """Standardised coefficients, with the intercept first, in the response's unit."""
        scaled = beta * self.response_scale
        scaled[..., 0] += self.response_centre
        return scaled

    def predict(self, frame: pd.DataFrame, coefficients: np.ndarray) -> np.ndarray:
        """The linear predictor, from coefficients in the response's unit."""
        return coefficients[0] + self.predictors(frame) @ coefficients[1:]


def varies(frame: pd.DataFrame) -> pd.Series:
    """Whether each column differs between rows by more than rounding."""
    return frame.max() - frame.min() > 1e-12 * frame.abs().max()


def split_frame(frame: pd.DataFrame, response: str) -> tuple[pd.DataFrame, pd.Series]:
    """The predictors and the response of a user's DataFrame, or an error that says what to mend."""
    if response not in frame.columns:
        raise NbaShotsError(f"The DataFrame has no column {response!r} to use as the response.")
    names = frame.columns
    _refuse(names[names.duplicated() | (names == INTERCEPT)], "have a taken name", "Rename them")
    if len(frame) < MIN_ROWS or not 1 <= len(names) - 1 <= MAX_PREDICTORS:
        raise NbaShotsError(
            f"The DataFrame has {len(frame)} rows and {len(names) - 1} predictors. The models"
            f" need at least {MIN_ROWS} rows and 1 to {MAX_PREDICTORS} predictors."
        )
    numbers = numeric_columns(frame, list(names))
    _refuse(names[~varies(numbers)], "are the same in every row", "Drop them")
    return numbers.drop(columns=response), numbers[response]


def numeric_columns(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """These columns as finite floats."""
    _refuse(pd.Index(names).difference(frame.columns), "are missing", "Add them")
    chosen = frame[names]
    is_numeric = chosen.dtypes.map(pd.api.types.is_numeric_dtype)
    _refuse(
        chosen.columns[~is_numeric],
        "are not numeric",
        "Drop them, or turn categories into columns of 0 and 1 with pandas.get_dummies",
    )
    numbers = chosen.astype("Float64").astype(float)
    has_gaps = ~np.isfinite(numbers).all()
    _refuse(chosen.columns[has_gaps], "have missing or infinite values", "Fill or drop those rows")
    return numbers


def _refuse(columns: pd.Index, fault: str, fix: str) -> None:
    if len(columns):
        raise NbaShotsError(f"The columns {list(columns)} {fault}. {fix}.")
