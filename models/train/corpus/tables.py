"""The tables stage: packs the public tables and texts that the corpus's networks learn from.

Only this stage needs pandas, rdata and scikit-learn. No LCBench data set is included.
Keys are "classification/NAME" and "regression/NAME" (target in the last column) and "text/NAME".
"""

from pathlib import Path

import numpy as np
import pandas as pd
import rdata
from sklearn import datasets

from models.train.corpus.texts import built_in_texts, to_tokens

LICENCES = (
    "Apache-2.0",
    "Artistic",
    "CC0-1.0",
    "GFDL-1.3",
    "GPL-2",
    "GPL-3",
    "LGPL-2.1",
    "MPL-2.0",
)
MAX_ROWS = 10_000
R_TABLES = {  # Table and its target column.
    "classification": {
        "mlbench/BreastCancer": "Class",
        "mlbench/DNA": "Class",
        "mlbench/Glass": "Type",
        "mlbench/HouseVotes84": "Class",
        "mlbench/Ionosphere": "Class",
        "mlbench/LetterRecognition": "lettr",
        "mlbench/PimaIndiansDiabetes": "diabetes",
        "mlbench/Satellite": "classes",
        "mlbench/Sonar": "Class",
        "mlbench/Soybean": "Class",
        "mlbench/Vowel": "Class",
        "kernlab/income": "INCOME",
        "kernlab/musk": "Class",
        "kernlab/spam": "type",
    },
    "regression": {
        "mlbench/BostonHousing": "medv",
        "mlbench/Ozone": "V4",
        "mlbench/Servo": "Class",
    },
}
SKLEARN_TABLES = {
    "classification": ("digits", "wine", "breast_cancer"),
    "regression": ("diabetes",),
}


def to_matrix(frame: pd.DataFrame, target: str) -> np.ndarray:
    """Code factors as integers, fill gaps with medians and move the target to the last column."""
    frame = frame.drop(columns="Id", errors="ignore").dropna(subset=[target]).head(MAX_ROWS)
    frame = frame.apply(
        lambda c: c.cat.codes.where(c.notna()) if c.dtype == "category" else c
    ).astype(float)
    features = frame.drop(columns=target)
    features = features.fillna(features.median()).loc[:, features.std() > 0]
    return np.column_stack([features, frame[target]]).astype(np.float32)


def pack_tables(path: Path, r_library: Path, licences: Path) -> None:
    arrays = {}
    for kind, tables in R_TABLES.items():
        for table, target in tables.items():
            package, name = table.split("/")
            frame = rdata.read_rda(
                r_library / package / "data" / f"{name}.rda", default_encoding="utf8"
            )[name]
            arrays[f"{kind}/{name}"] = to_matrix(frame.rename(columns=str), target)
        for name in SKLEARN_TABLES[kind]:
            arrays[f"{kind}/{name}"] = to_matrix(
                getattr(datasets, f"load_{name}")(as_frame=True).frame, "target"
            )
    arrays["text/licences"] = to_tokens(
        " ".join((licences / name).read_text() for name in LICENCES)
    )
    arrays |= built_in_texts()
    np.savez_compressed(path, allow_pickle=False, **arrays)
    print(f"{path}: {len(arrays)} tables and texts")
