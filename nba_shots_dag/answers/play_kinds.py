"""Kinds of play: clusters of the situation embeddings, and names for them in a coach's words."""

import re

import numpy as np
import pandas as pd

from nba_shots_dag.basketball.court import Court

MOST_KINDS, SHOTS_PER_KIND = 12, 40
AXES, FITTED_SHOTS = 12, 20_000

# The scorer's words only name a cluster; they take no part in forming it. The first match counts.
_STYLES = {
    "putback|tip": "putbacks",
    "cutting|alley": "cuts",
    "running": "running shots",
    "driving|finger roll": "drives",
    "floating": "floaters",
    "hook": "hooks",
    "turnaround|fadeaway": "turnarounds",
    "pull|step back": "pull-ups",
    "layup|dunk": "finishes",
    "jump": "jumpers",
    "": "shots",
}
# What can part kinds that got one name: words for a figure's low, middling and high values.
_CONTRASTS = {
    "closest_defender_ft": ("less room", "some room", "more room"),
    "shot_clock": ("later in the clock", "mid-clock", "earlier in the clock"),
    "shot_distance_ft": ("closer in", "a step out", "further out"),
    "off_middle_ft": ("central", "off centre", "wide"),
}
_RIM_FT, _PAINT_FT, _LONG_TWO_FT = 5, 10, 16
_NEARLY_ALL = 0.8


def cluster_plays(vectors: np.ndarray) -> pd.DataFrame:
    """Each play's `kind` by k-means, and how far it lies `from_centre` of that kind.

    The vectors' main axes are first scaled alike, and each vector to length one. As they come,
    they would spend most kinds on shots at the rim and on heaves, and put all jumpers in two.
    """
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import Normalizer

    fitted = vectors[np.random.default_rng(0).permutation(len(vectors))[:FITTED_SHOTS]]
    kinds = int(np.clip(len(vectors) // SHOTS_PER_KIND, 1, MOST_KINDS))
    clustering = make_pipeline(
        PCA(min(AXES, len(fitted) - 1, fitted.shape[1]), whiten=True, random_state=0),
        Normalizer(),
        KMeans(kinds, n_init=10, random_state=0),
    )
    distances = clustering.fit(fitted).transform(vectors)
    return pd.DataFrame({"kind": distances.argmin(axis=1), "from_centre": distances.min(axis=1)})


def name_kinds(shots: pd.DataFrame, court: Court) -> pd.DataFrame:
    """For each of the league's shots its `kind` as a distinct name, and whether it `fits_name`."""
    labelled = shots.assign(
        style=_styles(shots["action_type"]),
        zone=_zones(shots, court),
        off_middle_ft=shots["y_ft"].abs(),
    )
    usual = labelled["style"].value_counts(normalize=True)
    names, fits_name = pd.Series(dtype=object), pd.Series(False, shots.index)
    for kind, plays in labelled.groupby("kind"):
        styles, zone = _main_styles(plays, usual), plays["zone"].mode()[0]
        names[kind] = _name(plays, styles, zone)
        fits_name[plays.index] = (plays["style"] == styles[0]) & (plays["zone"] == zone)
    for _, alike in names.groupby(names):
        if len(alike) > 1:
            names[alike.index] = alike + ", " + _contrasts(labelled, alike.index)
    return pd.DataFrame({"kind": shots["kind"].map(names), "fits_name": fits_name})


def _styles(action_types: pd.Series) -> pd.Series:
    words = action_types.astype("string").fillna("").str.lower()
    matches = [words.str.contains(pattern).to_numpy(bool) for pattern in _STYLES]
    return pd.Series(np.select(matches, list(_STYLES.values()), ""), words.index)


def _zones(shots: pd.DataFrame, court: Court) -> np.ndarray:
    three, distance_ft = shots["points"] == 3, shots["shot_distance_ft"]
    zones = {
        "from the corner": three & (shots["x_ft"] < np.ceil(court.corner_depth_ft)),
        "above the break": three,
        "at the rim": distance_ft < _RIM_FT,
        "in the paint": distance_ft < _PAINT_FT,
        "from mid-range": distance_ft < _LONG_TWO_FT,
    }
    return np.select(list(zones.values()), list(zones), "for a long two")


def _main_styles(plays: pd.DataFrame, usual: pd.Series) -> list[str]:
    """The style that marks a kind out, and a second if it covers under half of the plays."""
    shares = plays["style"].value_counts(normalize=True)
    # Scorers call half of all shots a jump shot, so the commonest word alone tells little.
    marking = (shares / np.sqrt(usual)).dropna().nlargest(2).index.tolist()
    return marking[:1] if shares[marking[0]] >= 0.5 else marking


def _name(plays: pd.DataFrame, styles: list[str], zone: str) -> str:
    ordered = sorted(styles, key=list(_STYLES.values()).index)
    words = re.sub("and (jumpers|finishes|shots)", r"and other \1", " and ".join(ordered))
    threes = (plays["points"] == 3).mean()
    if styles == ["jumpers"] and _assisted_share(plays) >= _NEARLY_ALL:
        words = "catch-and-shoot jumpers"
    if threes >= _NEARLY_ALL:
        words = words.replace("jumpers", "threes")
    elif threes > 1 - _NEARLY_ALL:
        zone = "along the baseline" if zone == "from the corner" else "around the arc"
    return f"{words} {zone}".capitalize()


def _contrasts(shots: pd.DataFrame, kinds: pd.Index) -> pd.Series:
    """Words that part kinds of one name, by the figure in which they differ most."""
    alike = shots[shots["kind"].isin(kinds)].set_index("kind")[list(_CONTRASTS)]
    medians = alike.groupby("kind").median()
    smallest_gaps = medians.apply(lambda values: values.sort_values().diff().min()) / alike.std()
    figure = smallest_gaps.fillna(0).idxmax()
    low, middling, high = _CONTRASTS[figure]
    between = len(kinds) - 2
    middle = [middling] if between == 1 else [f"{middling} ({n + 1})" for n in range(between)]
    return pd.Series([low, *middle, high], medians[figure].sort_values().index)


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
    shares = []
    if 0.05 < (threes := (plays["points"] == 3).mean()) < 0.95:
        shares.append(f"{threes:.0%} are threes")
    if pd.notna(assisted := _assisted_share(plays)):
        shares.append(f"{assisted:.0%} of makes assisted")
    return " ".join(f"{', '.join(sentence)}." for sentence in (parts, shares) if sentence)
