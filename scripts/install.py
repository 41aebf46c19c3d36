"""Make `.venv` with the pinned versions, or bring it up to date. `make install` runs this.

It keeps to syntax that old Pythons can read, so that it can tell them what to do.
"""

import argparse
import hashlib
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"
ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PROJECT, PINS = ROOT / "pyproject.toml", ROOT / "constraints.txt"
STAMP = VENV / "installed"


def supported_pythons() -> "list[str]":
    [(oldest, beyond)] = re.findall(r'requires-python = ">=3\.(\d+),<3\.(\d+)"', _read(PROJECT))
    return [f"3.{minor}" for minor in range(int(oldest), int(beyond))]


def make_venv(keep_other_python: bool) -> None:
    """Replace a `.venv` that is broken or has the wrong Python."""
    supported, running = supported_pythons(), "{}.{}".format(*sys.version_info)
    present = _ask_venv("import sys; print('{}.{}'.format(*sys.version_info))")
    if present in supported and (present == running or keep_other_python):
        return
    if running not in supported:
        sys.exit(
            f"nba-shots needs Python {supported[0]} to {supported[-1]}, and {sys.executable} is"
            f" {running}. Install one and name it: make install PYTHON=python{supported[-1]}"
        )
    print(f"Making .venv with Python {running}.", flush=True)
    venv.create(VENV, clear=True, symlinks=os.name != "nt", with_pip=True)


def choose_torch(build: "str | None") -> None:
    """On Linux, PyPI's torch brings 3 GB of CUDA, so it has to be asked for."""
    present = _ask_venv("from importlib.metadata import version; print(version('torch'))")
    if build == "cuda" and present.endswith("+cpu"):
        _pip("uninstall", "--yes", "torch").check_returncode()
    [pinned] = re.findall(r"^torch==\S+", _read(PINS), re.MULTILINE)
    has_cuda = present and not present.endswith("+cpu")
    if build == "cuda" or (has_cuda and build is None):
        return
    print("Installing torch for the CPU. For an NVIDIA GPU: make install TORCH=cuda", flush=True)
    wanted = ("install", "--no-deps", f"{pinned}+cpu")
    # A company's mirror may have it, where PyTorch's own index is out of reach.
    if _pip(*wanted, capture_output=True).returncode == 0:
        return
    if _pip(*wanted, "--index-url", CPU_TORCH_INDEX).returncode:
        sys.exit(
            f"torch could not be installed from {CPU_TORCH_INDEX}. PyPI's build runs on any"
            " machine too, but is 3 GB larger: make install TORCH=cuda"
        )


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.exists() else ""


def _ask_venv(code: str) -> str:
    """What the code prints there, or nothing if it fails."""
    if not PYTHON.exists():
        return ""
    return subprocess.run([PYTHON, "-c", code], capture_output=True, text=True).stdout.strip()


def _pip(*arguments: str, capture_output: bool = False) -> subprocess.CompletedProcess:
    command = [str(PYTHON), "-m", "pip", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=capture_output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--torch", choices=["cpu", "cuda"], help="the build, on Linux")
    parser.add_argument(
        "--keep", action="store_true", help="keep a .venv of another supported Python"
    )
    options = parser.parse_args()
    make_venv(options.keep)
    wanted = hashlib.sha256((_read(PROJECT) + _read(PINS)).encode()).hexdigest()
    if _read(STAMP) == wanted and not options.torch:
        return
    STAMP.unlink(missing_ok=True)
    if sys.platform == "linux":
        choose_torch(options.torch)
    if _pip("install", "--constraint", PINS.name, "--editable", ".[dev]").returncode:
        sys.exit("The install failed; pip's message is above.")
    STAMP.write_text(wanted)


if __name__ == "__main__":
    main()
