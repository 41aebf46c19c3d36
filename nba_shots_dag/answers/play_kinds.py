"""Kinds of play: clusters of the situation embeddings, and names for them in a coach's words."""

import numpy as np
import pandas as pd

from nba_shots_dag.shots import court

MOST_KINDS, SHOTS_PER_KIND = 12, 40
FITTED_SHOTS = 20_000

# The scorer's words only name a cluster; they take no part in forming it. The first match counts.
_STYLES = {
    "putback|tip": "putbacks",
    "cutting|alley": "cuts and lobs",
    "running": "shots on the run",
    "driving|finger roll": "drives",
    "floating": "floaters",
    "hook|turnaround|fadeaway": "hooks and turnarounds",
    "pull|step back": "pull-ups",
    "layup|dunk": "finishes",
    "jump": "jumpers",
}
_RIM_FT, _PAINT_FT, _LONG_TWO_FT, _CORNER_DEPTH_FT = court.RESTRICTED_AREA_RADIUS_FT + 1, 10, 16, 9
_MOSTLY = 0.6


def cluster_plays(vectors: np.ndarray) -> pd.DataFrame:
    """Each play's `kind` by k-means, and how far it lies `from_centre` of that kind."""
    from sklearn.cluster import KMeans

    kinds = int(np.clip(len(vectors) // SHOTS_PER_KIND, 1, MOST_KINDS))
    fitted = vectors[np.random.default_rng(0).permutation(len(vectors))[:FITTED_SHOTS]]
    distances = KMeans(kinds, n_init=4, random_state=0).fit(fitted).transform(vectors)
    return pd.DataFrame({"kind": distances.argmin(axis=1), "from_centre": distances.min(axis=1)})


def kind_names(shots: pd.DataFrame) -> pd.Series:
    """A distinct name for each `kind` among the league's shots."""
    labelled = shots.assign(style=_styles(shots["action_type"]), zone=_zones(shots))
    usual = labelled["style"].value_counts(normalize=True)
    names = pd.Series({kind: _name(plays, usual) for kind, plays in labelled.groupby("kind")})
    for _, alike in names.groupby(names):
        if len(alike) > 1:
            names[alike.index] = alike + ", " + _contrasts(shots, alike.index)
    return names


def _styles(action_types: pd.Series) -> pd.Series:
    words = action_types.fillna("").astype(str).str.lower()
    matches = [words.str.contains(pattern).to_numpy(bool) for pattern in _STYLES]
    return pd.Series(np.select(matches, list(_STYLES.values()), "shots"), words.index)


def _zones(shots: pd.DataFrame) -> np.ndarray:
    three, distance_ft = shots["points"] == 3, shots["shot_distance_ft"]
    zones = {
        "from the corner": three & (shots["x_ft"] < _CORNER_DEPTH_FT),
        "above the break": three,
        "at the rim": distance_ft < _RIM_FT,
        "in the paint": distance_ft < _PAINT_FT,
        "from mid-range": distance_ft < _LONG_TWO_FT,
    }
    return np.select(list(zones.values()), list(zones), "for a long two")


def _name(plays: pd.DataFrame, usual: pd.Series) -> str:
    shares = plays["style"].value_counts(normalize=True)
    # Scorers call half of all shots a jump shot, so the commonest word alone tells little.
    style = (shares / np.sqrt(usual)).idxmax()
    threes = (plays["points"] == 3).mean()
    if style == "jumpers" and _assisted_share(plays) >= 0.8:
        style = "catch-and-shoot jumpers"
    if threes >= _MOSTLY:
        style = style.replace("jumpers", "threes").replace("pull-ups", "pull-up threes")
        style = style.replace("shots on the run", "threes on the run")
        plays = plays[plays["points"] == 3]
    elif threes > 1 - _MOSTLY:
        return f"{style} from around the arc".capitalize()
    else:
        plays = plays[plays["points"] == 2]
    return f"{style} {plays['zone'].mode()[0]}".capitalize()


def _contrasts(shots: pd.DataFrame, kinds: pd.Index) -> pd.Series:
    """Words that part kinds of one name, by the figure in which they differ most."""
    alike = shots[shots["kind"].isin(kinds)]
    figures = {
        "defender {:.1f} ft off": alike["closest_defender_ft"],
        "{:.0f} s on the shot clock": alike["shot_clock"],
        "{:.0f} ft out": alike["shot_distance_ft"],
        "{:.0f} ft from the middle": alike["y_ft"].abs(),
    }
    table = pd.DataFrame(figures)
    medians = table.groupby(alike["kind"]).median()
    smallest_gaps = medians.apply(lambda values: values.sort_values().diff().min()) / table.std()
    wording = smallest_gaps.fillna(0).idxmax()
    words = medians[wording].map(wording.format)
    repeats = words.groupby(words).cumcount()
    return words.where(repeats == 0, words + " (" + (repeats + 1).astype(str) + ")")


def _assisted_share(plays: pd.DataFrame) -> float:
    """Among makes, because only they can be assisted. NaN without play-by-play."""
    return plays.loc[plays["made"], "assisted"].astype(float).mean()


def describe(plays: pd.DataFrame) -> str:
    """One team's plays of one kind, in a sentence or two."""
    usual = plays[["shot_distance_ft", "closest_defender_ft", "shot_clock"]].median()
    parts = [
        f"Typically {usual['shot_distance_ft']:.0f} ft out",
        f"defender {usual['closest_defender_ft']:.0f} ft off",
    ]
    if pd.notna(usual["shot_clock"]):
        parts.append(f"{usual['shot_clock']:.0f} s on the shot clock")
    assisted = _assisted_share(plays)
    return ", ".join(parts) + ("." if pd.isna(assisted) else f". {assisted:.0%} of makes assisted.")
