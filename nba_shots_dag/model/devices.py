"""Choosing what to train on."""

import logging
import warnings
from functools import cache

import torch

from nba_shots_dag.errors import NbaShotsError

log = logging.getLogger(__name__)


@cache
def best_device() -> str:
    """CUDA or MPS if there is one that can run this build of torch, and otherwise the CPU."""
    # torch takes a driver that is too old for no GPU at all, and only warns of it.
    with warnings.catch_warnings(record=True, action="always") as caught:
        accelerator = torch.accelerator.current_accelerator(check_available=True)
    trouble = [str(warning.message) for warning in caught or ()]
    if accelerator and accelerator.type in ("cuda", "mps"):
        try:
            _try_out(accelerator)
        except RuntimeError as error:
            trouble = [str(error)]
        else:
            return accelerator.type
    if trouble:
        log.warning(
            "Training on the CPU, because the GPU cannot run torch %s. Update its driver, or "
            "install a build of torch for this card; NBA_SHOTS_DEVICE=cpu skips the GPU. "
            "torch said: %s",
            torch.__version__,
            trouble[0].partition("\n")[0],
        )
    return "cpu"


def require_usable(device: str) -> None:
    """For a device that was asked for by name, which nothing may silently replace."""
    try:
        _try_out(torch.device(device))
    except (RuntimeError, AssertionError) as error:  # A build without CUDA raises the second.
        raise NbaShotsError(
            f"torch {torch.__version__} cannot run on the device {device!r}. Unset "
            "NBA_SHOTS_DEVICE, or install a build for it: `make install TORCH=cuda` for an NVIDIA "
            f"card. torch said: {str(error).splitlines()[0]}"
        ) from error


def _try_out(device: torch.device) -> None:
    """A card that the build has no kernels for is listed like any other, and fails only here."""
    ones = torch.ones(2, 2, device=device)
    (ones @ ones).sum().item()
