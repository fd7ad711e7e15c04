import importlib.util
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
MANUAL = HERE / "python.md"


def beside(python: str, module: str, order: str) -> str:
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    if python != sys.executable:
        environment["PYTHONPATH"] = f"{os.environ['CAIRN_BUILD']}/python"
    command = [python, "-B", str(HERE / "beside.py"), module, order]
    ran = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert (ran.returncode, ran.stderr) == (0, "")
    return ran.stdout


def test_numpy_and_cairn_leave_each_other_alone() -> None:
    hosts = [(sys.executable, "numpy"), ("/usr/bin/python3", "numpy")]
    if importlib.util.find_spec("torch"):
        hosts.append((sys.executable, "torch"))
    printed = {beside(*host, order) for host in hosts for order in ("before", "after")}
    assert len(printed) == 1


@pytest.mark.filterwarnings("error::cairn.Remark")
def test_the_manuals_examples_run() -> None:
    examples = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.S)
    assert len(examples) >= 5
    names: dict[str, object] = {}
    for example in examples:
        exec(example, names)
