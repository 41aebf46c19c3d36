"""`make install`'s choices, in a checkout whose pip only takes notes."""

import runpy
import shutil
import subprocess
import sys
import venv
from collections import UserList
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
EVERYTHING = "install --constraint constraints.txt --editable .[dev]"


class Checkout(UserList):
    """The calls of pip. `present` is what `.venv` answers, and pip fails where it sees `fails`."""

    def __init__(self, folder, monkeypatch):
        super().__init__()
        self.folder, self.monkeypatch, self.fails, self.made = folder, monkeypatch, "nothing", 0
        self.present = {"python": "", "torch": ""}
        shutil.copytree(ROOT / "scripts", folder / "scripts")
        shutil.copy(ROOT / "pyproject.toml", folder)
        (folder / "constraints.txt").write_text("torch==2.0.0\ntorch-geometric==1.0\n")
        monkeypatch.setattr(subprocess, "run", self.answer)
        monkeypatch.setattr(venv, "create", self.create)
        monkeypatch.setattr(sys, "platform", "linux")

    def create(self, path, **_):
        shutil.rmtree(path, ignore_errors=True)
        (path / "bin").mkdir(parents=True)
        (path / "bin/python").touch()
        self.present = {"python": "{}.{}".format(*sys.version_info), "torch": ""}
        self.made += 1

    def answer(self, command, **_):
        if command[1] == "-c":
            asked = "torch" if "torch" in command[2] else "python"
            return subprocess.CompletedProcess(command, 0, self.present[asked])
        self.append(" ".join(command[3:]))
        return subprocess.CompletedProcess(command, int(self[-1].endswith(self.fails)))

    def install(self, *options, minor=12):
        self.clear()
        with self.monkeypatch.context() as patch:
            patch.setattr(sys, "argv", ["install.py", *options])
            patch.setattr(sys, "version_info", (3, minor, 0))
            runpy.run_path(self.folder / "scripts/install.py", run_name="__main__")
        return list(self)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    return Checkout(tmp_path, monkeypatch)


@pytest.mark.parametrize("minor", [10, 15])
def test_a_wrong_python_is_refused_with_the_fix(checkout, minor):
    with pytest.raises(SystemExit, match=rf"3\.11 to 3\.14.* is 3\.{minor}\..*PYTHON=python3\.14"):
        checkout.install("--keep", minor=minor)
    assert not checkout.made


def test_a_venv_is_made_again_only_if_its_python_is_wrong_or_another_is_named(checkout):
    checkout.install()
    assert checkout.install() == checkout.install("--keep", minor=9) == []
    assert EVERYTHING in checkout.install(minor=13)
    checkout.present["python"] = "3.9"
    assert EVERYTHING in checkout.install("--keep")
    assert checkout.made == 3


def test_cuda_comes_only_when_asked_for_and_then_stays(checkout):
    assert checkout.install() == ["install --no-deps torch==2.0.0+cpu", EVERYTHING]
    checkout.present["torch"] = "2.0.0+cpu"
    assert checkout.install("--torch", "cuda") == ["uninstall --yes torch", EVERYTHING]
    checkout.present["torch"] = "2.0.0"
    (checkout.folder / "constraints.txt").write_text("torch==2.1.0\n")
    assert checkout.install() == [EVERYTHING]


def test_pytorchs_index_is_the_second_choice_and_a_failed_install_is_tried_again(checkout):
    checkout.fails = "cpu"
    with pytest.raises(SystemExit, match="TORCH=cuda"):
        checkout.install()
    assert ["--index-url" in call for call in checkout] == [False, True]
    checkout.fails = "+cpu"
    assert checkout.install()[-1] == EVERYTHING
