import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program() -> Callable[..., str]:
    """Runs the cairn command, and gives what it prints."""

    def run(*words: str) -> str:
        return subprocess.check_output([f"{os.environ['CAIRN_BUILD']}/cairn", *words], text=True)

    return run
