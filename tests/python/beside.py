"""beside.py MODULE before|after: checks that cairn and NumPy or PyTorch leave each other alone.

Prints cairn's last suggestion, which must be the same in every host.
"""

import ctypes
import importlib
import locale
import os
import re
import sys
from pathlib import Path


def state() -> list[object]:
    environ = ctypes.POINTER(ctypes.c_char_p).in_dll(ctypes.CDLL(None), "environ")
    variables: list[bytes] = []
    while environ[len(variables)]:
        variables.append(environ[len(variables)])
    status = Path("/proc/self/status").read_text()
    kept = re.findall(r"^(?:Threads|Sig(?:Blk|Ign|Cgt)|Cpus_allowed|Umask):.*", status, re.M)
    return [variables, kept, locale.setlocale(locale.LC_ALL), Path("/proc/self/limits").read_text()]


def blas_threads() -> list[int]:
    paths = set(re.findall(r"/\S*/libopenblas\S*", Path("/proc/self/maps").read_text()))
    return [ctypes.CDLL(path).openblas_get_num_threads() for path in sorted(paths)]


def main() -> None:
    name, order = sys.argv[1:]
    if order == "before":
        importlib.import_module(name)
    before = state(), blas_threads()
    cairn = importlib.import_module("cairn")
    assert (state(), blas_threads()) == before
    arrays = importlib.import_module(name)
    threads = blas_threads()
    assert set(threads) <= {min(2, len(os.sched_getaffinity(0)))}

    def objective(x: float, y: float) -> object:
        square = arrays.ones((200, 200))
        return (square @ square)[0, 0] / 200 * 0 + round((x - 1) ** 2 + y**2)

    study = cairn.create(params=["x=-5..5", "y=-5..5"], constraint="x+y<4", minimize="z", seed=1)
    study.optimize(objective, 15)
    assert blas_threads() == threads
    print(study.ask().params)


if __name__ == "__main__":
    main()
