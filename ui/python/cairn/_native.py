"""libcairn through ctypes: its calls, its errors, and Python's values as its words."""

from __future__ import annotations

import ctypes
import json
import os
import re
import warnings
import weakref
from collections.abc import Iterable, Mapping
from ctypes import POINTER, byref, c_char_p, c_int, c_void_p
from pathlib import Path
from typing import Any


class Error(Exception):
    """Something could not be done. The study is as it was."""


class UsageError(Error, ValueError):
    """An argument was wrong."""


class Exhausted(Error):
    """Nothing is left to ask."""


class Remark(UserWarning):
    """What should be known of something that succeeded, such as rows that were passed over."""


_ERRORS = {1: Error, 2: UsageError, 3: Exhausted}
_WORDS, _INT, _POINTER = POINTER(c_char_p), POINTER(c_int), POINTER(c_void_p)
# Values are told as words, so their array is always NULL.
_SIGNATURES: dict[str, list[Any]] = {
    "free": [c_void_p],
    "create": [c_char_p, _WORDS, _POINTER],
    "resume": [c_char_p, _WORDS, _POINTER],
    "open": [c_char_p, _POINTER],
    "space": [c_void_p, _WORDS],
    "close": [c_void_p],
    "ask": [c_void_p, _WORDS, _INT, c_int],
    "tell": [c_void_p, c_int, c_void_p, c_int, _WORDS],
    "report": [c_void_p, c_int, c_void_p, c_int, _WORDS, _INT],
    "add": [c_void_p, _WORDS, _INT],
    "drop": [c_void_p, c_int],
    "start": [c_void_p, _WORDS, _INT],
    "restart": [c_void_p, c_int, _INT],
    "heartbeat": [c_void_p],
    "release": [c_void_p, c_int],
    "epochs": [c_void_p, c_int, _INT, _INT],
    "best": [c_void_p, _WORDS, _POINTER],
    "trials": [c_void_p, c_int, _POINTER],
}

_library = ctypes.CDLL(str(Path(__file__).with_name("libcairn.so.0")))
_library.cairn_version.restype = _library.cairn_message.restype = c_char_p
for _name, _types in _SIGNATURES.items():
    getattr(_library, f"cairn_{_name}").argtypes = _types

VERSION: str = _library.cairn_version().decode()


def _keyword(option: str) -> str:
    return {"p": "params", "param": "params", "from": "from_"}.get(option, option.replace("-", "_"))


def _with_keywords(clause: str) -> str:
    """A clause of a message, with options as words() takes them, unless it is a shell command."""
    if "run cairn " in clause:
        return clause
    if advice := re.fullmatch(r"((?:.*, )?give )--?([a-z-]+)(?:[ =]([^' ]+|'[^']*'))?", clause):
        value = advice[3].strip("'") if advice[3] else True
        return f"{advice[1]}{_keyword(advice[2])}={value!r}"
    return re.sub(r"(?<!\S)--([a-z][a-z-]*)", lambda found: _keyword(found[1]), clause)


def call(name: str, *arguments: Any) -> None:
    status = getattr(_library, f"cairn_{name}")(*arguments)
    message = _library.cairn_message().decode()
    if message:
        message = "; ".join(map(_with_keywords, message.split("; ")))
    if status:
        raise _ERRORS[status](message)
    if message:
        warnings.warn(message, Remark, stacklevel=3)


def read(name: str, *arguments: Any) -> dict[str, Any]:
    """The JSON that a call gives through its last argument."""
    answer = c_void_p()
    try:
        call(name, *arguments, byref(answer))
        document: dict[str, Any] = json.loads(ctypes.string_at(answer))
        return document
    finally:
        _library.cairn_free(answer)


class Handle:
    """A cairn_study. It is closed with its last reference, so never under another thread's call."""

    def __init__(self, name: str, *arguments: Any) -> None:
        self._as_parameter_ = c_void_p()
        closer = weakref.finalize(self, _library.cairn_close, self._as_parameter_)
        closer.atexit = False  # type: ignore[misc]  # A daemon thread may still be calling.
        call(name, *arguments, byref(self._as_parameter_))


def plain(value: Any) -> Any:
    """NumPy's and PyTorch's scalars and arrays as Python's."""
    return value.tolist() if hasattr(value, "tolist") else value


def is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes))


def text(value: Any) -> str:
    value = plain(value)
    if is_list(value):
        raise TypeError(f"{value!r} is not one value; ranges are '0..1', and choices '16,32'")
    return os.fsdecode(value) if isinstance(value, (bytes, os.PathLike)) else str(value)


def encode(word: Any) -> bytes:
    encoded = os.fsencode(word)
    if b"\0" in encoded:
        raise UsageError(f"{word!r} holds a NUL character")
    return encoded


def assignments(settings: Mapping[str, Any]) -> list[str]:
    return [f"{name}={text(value)}" for name, value in settings.items()]


def _measurement(value: Any) -> str:
    value = plain(value)
    if is_list(value):
        return ",".join(_measurement(epoch) for epoch in value)
    if value is None or isinstance(value, str):
        return "-" if value is None else value
    return repr(float(value))


def results(result: Any) -> list[str]:
    """A number, a list of them, or a mapping from names to either."""
    result = plain(result)
    if isinstance(result, Mapping):
        # A whole number may be a label, which must keep its form.
        return [
            f"{name}={text(value) if type(plain(value)) is int else _measurement(value)}"
            for name, value in result.items()
        ]
    return [_measurement(value) for value in (result if is_list(result) else [result])]


def words(rest: Iterable[str] = (), /, **options: Any) -> Any:
    """A command line. A list or a mapping repeats its option; None and False leave it out."""
    line = []
    for name, given in options.items():
        option = "--" + ("param" if name == "params" else name.rstrip("_").replace("_", "-"))
        value = plain(given)
        if value is True:
            line.append(option)
        elif isinstance(value, Mapping):
            line += [f"{option}={item}" for item in assignments(value)]
        elif value is not None and value is not False:
            line += [f"{option}={text(item)}" for item in (value if is_list(value) else [value])]
    encoded = [encode(word) for word in (*line, "--", *rest)]
    return (c_char_p * (len(encoded) + 1))(*encoded, None)
