"""Bayesian optimisation and freeze-thaw tuning, by libcairn. See python.md in cairn's manual."""

from cairn._native import VERSION, Error, Exhausted, Remark, UsageError
from cairn._study import Study, create, open
from cairn._trial import Trial

__version__ = VERSION
__all__ = ["Error", "Exhausted", "Remark", "Study", "Trial", "UsageError", "create", "open"]
