"""The copy of another home's champion that this home's trainings begin with."""

import shutil

from safetensors import SafetensorError

from nba_shots_dag.errors import InputError
from nba_shots_dag.home import Home, write_json
from nba_shots_dag.storage.models import StoredModel, champion


def starting_model(home: Home) -> StoredModel | None:
    """Its card also says under `copied` which model it is, and from which home."""
    kept = _place_in(home)
    if kept.card_file.exists() and not kept.is_whole:
        fix = "Give --start-from again, or delete this folder to train from nothing"
        raise InputError(kept.folder, "this copy of another home's model is damaged", fix)
    return kept if kept.is_whole else None


def model_to_start_from(other: Home, home: Home, simulated: bool) -> StoredModel:
    """The champion of `other`, if it will do for `home`. Nothing is written."""
    fix = "Give --start-from another home, in which `nba-shots run` has trained a model"
    if other == home:
        raise InputError(other.root, "a home cannot start from itself", fix)
    other.check_format()
    theirs = champion(other)
    if theirs is None:
        raise InputError(other.root, "this is not a home with a trained shot model", fix)
    if other.simulated != simulated:
        kinds = ("real", "simulated")
        cause = f"its games are {kinds[other.simulated]}, and yours are {kinds[simulated]}"
        raise InputError(other.root, cause, fix)
    return theirs


def keep_starting_model(home: Home, theirs: StoredModel) -> bool:
    """Copy it, so that the other home may go. True if that changed anything."""
    kept = _place_in(home)
    if kept.is_whole and kept.card["copied"]["id"] == theirs.id:
        return False
    try:
        _ = theirs.load().network, theirs.learned_shots()
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        fix = "Train it again there with `--redo shot_model`, or start from another home"
        raise InputError(theirs.folder, f"this model is damaged ({error})", fix) from error
    kept.card_file.unlink(missing_ok=True)
    shutil.rmtree(kept.folder, ignore_errors=True)
    (kept.folder / "model").mkdir(parents=True)
    for file in theirs.files():
        shutil.copyfile(file, kept.folder / file.relative_to(theirs.folder))
    copied = {"id": theirs.id, "from": str(theirs.folder.parents[1])}
    write_json(kept.card_file, theirs.card | {"copied": copied, "sizes": kept.sizes()})
    return True


def _place_in(home: Home) -> StoredModel:
    return StoredModel.in_home(home, "start")
