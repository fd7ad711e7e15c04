"""Texts as tokens, for the corpus's character-level language models."""

import re
from pydoc_data.topics import topics

import numpy as np

ALPHABET = " abcdefghijklmnopqrstuvwxyz.,'-0"
MAX_CHARACTERS = 200_000


def to_tokens(text: str) -> np.ndarray:
    text = re.sub(r"[^a-z.,'0-]+", " ", re.sub(r"\d", "0", text.lower()))
    return np.array([ALPHABET.index(c) for c in text[:MAX_CHARACTERS]], np.uint8)


def built_in_texts() -> dict[str, np.ndarray]:
    """What every Python installation holds."""
    return {"text/python_reference": to_tokens(" ".join(topics.values()))}
