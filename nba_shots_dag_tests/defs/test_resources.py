import tempfile
import threading

from nba_shots_dag.defs.resources import GpuResource


def test_one_job_at_a_time_holds_a_gpu_whatever_it_is_called(tmp_path, monkeypatch):
    """Only the lock is at work here, so no GPU is needed."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    holds = {device: threading.Event() for device in ("cuda:0", "cuda:1", "cpu")}

    def train(device):
        with GpuResource(device=device).hold():
            holds[device].set()

    with GpuResource(device="cuda").hold():
        for device in holds:
            threading.Thread(target=train, args=[device], daemon=True).start()
        assert holds["cuda:1"].wait(30)
        assert holds["cpu"].wait(30)
        assert not holds["cuda:0"].wait(0.3)
    assert holds["cuda:0"].wait(30)
