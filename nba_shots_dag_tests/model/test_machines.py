"""Machines that we do not have, by the errors that their libraries raise."""

import sys
import warnings
from unittest.mock import Mock

import lightgbm
import numpy as np
import pytest
import torch
from threadpoolctl import threadpool_info, threadpool_limits

from nba_shots_dag.errors import NbaShotsError
from nba_shots_dag.model import devices
from nba_shots_dag.model.baselines.boosting import boost, tree_scores

FEATURES = np.random.default_rng(0).normal(size=(200, 3))


def old_driver(**_):
    warnings.warn("CUDA initialization: The NVIDIA driver is too old", stacklevel=1)


@pytest.mark.parametrize(
    ("found", "tried", "device", "said"),
    [
        (old_driver, None, "cpu", "driver is too old"),
        (lambda **_: torch.device("cuda"), RuntimeError("no kernel image"), "cpu", "no kernel"),
        (lambda **_: torch.device("cuda"), None, "cuda", ""),
        (lambda **_: None, None, "cpu", ""),
    ],
)
def test_a_gpu_that_cannot_run_torch_is_passed_over_aloud(
    found, tried, device, said, monkeypatch, caplog
):
    monkeypatch.setattr(torch.accelerator, "current_accelerator", found)
    monkeypatch.setattr(devices, "_try_out", Mock(side_effect=tried))
    assert devices.best_device.__wrapped__() == device
    assert said in caplog.text
    assert ("Training on the CPU" in caplog.text) == bool(said)


def test_a_named_device_that_does_not_work_is_refused():
    with pytest.raises(NbaShotsError, match="NBA_SHOTS_DEVICE"):
        devices.require_usable("cuda:99")


@pytest.mark.parametrize("method", ["__init__", "update", "predict"])
def test_trees_are_fitted_parsed_and_read_on_one_thread(method, monkeypatch):
    real, threads = getattr(lightgbm.Booster, method), set()

    def watched(*arguments, **named):
        threads.update(pool["num_threads"] for pool in threadpool_info())
        return real(*arguments, **named)

    monkeypatch.setattr(lightgbm.Booster, method, watched)
    with threadpool_limits(2):
        tree_scores(boost(FEATURES, FEATURES[:, 0], {}, pace=0.01), FEATURES)
    assert threads == {1}


def test_lightgbm_without_openmp_names_the_fix(monkeypatch, tmp_path):
    (tmp_path / "lightgbm.py").write_text("raise OSError('Library not loaded: libomp.dylib')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "lightgbm")
    with pytest.raises(NbaShotsError, match="brew install libomp"):
        boost(FEATURES, FEATURES[:, 0], {})
