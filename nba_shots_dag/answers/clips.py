"""A list of plays as a CSV file for the video room."""

import pandas as pd

COLUMNS = [
    *("rank", "shot", "date", "period", "clock", "shooter", "team", "opponent", "action_type"),
    *("made", "points", "p_make", "shot_distance_ft", "closest_defender_ft", "distance"),
    *("game_id", "event_id", "description", "video_url", "doubts", "mended"),
    *("full_expected_points", "shooter_expected_points", "waiting_points"),
]
_STARTS_A_FORMULA = r"^(?=[\s]*[=+\-@]|[\t\r])"


def clip_list(plays: pd.DataFrame) -> bytes:
    """The rows of `similar_plays`, in UTF-8 with the mark by which Excel recognises it."""
    clips = plays[COLUMNS].round(3)
    clips[["doubts", "mended"]] = clips[["doubts", "mended"]].map("; ".join)
    for name in clips.select_dtypes(exclude=["number", "bool"]):
        text = clips[name].astype("string[python]")
        clips[name] = text.str.replace(_STARTS_A_FORMULA, "'", regex=True)
    return clips.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")
