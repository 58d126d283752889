"""Models that split on one derived feature of a test's choosing, made by editing a model file."""

import struct
import tempfile
import zlib
from pathlib import Path

import numpy as np

import vectorforge_py as vf

_HEADER_BYTES = 20  # of which the last 8 are the length of the file
_TYPES = {1: "<u1", 2: "<u2", 4: "<u4", 8: "<f8"}


def _arrays(stored):
    position, arrays = _HEADER_BYTES, {}

    def take(size):
        nonlocal position
        position += size
        return stored[position - size : position]

    def text():
        return take(int.from_bytes(take(4), "little")).decode()

    while position < len(stored) - 4:
        name = text()
        size, count = struct.unpack("<BQ", take(9))
        arrays[name] = (
            np.frombuffer(take(size * count), _TYPES[size]).tolist()
            if size
            else [text() for _ in range(count)]
        )
    return arrays


def _file(start, arrays):
    def text(value):
        return struct.pack("<I", len(value.encode())) + value.encode()

    body = b""
    for name, values in arrays.items():
        if not len(values):
            continue
        is_text = isinstance(values[0], str)
        body += text(name) + struct.pack("<BQ", 0 if is_text else 8, len(values))
        body += b"".join(map(text, values)) if is_text else np.array(values, "<f8").tobytes()
    stored = start + struct.pack("<Q", _HEADER_BYTES + len(body) + 4) + body
    return stored + struct.pack("<I", zlib.crc32(stored))


def feature_model(columns, kind, values, *, numbers=(), phrases=(), keys=(), term=()):
    """A tree that predicts the feature's position among the sorted `values`, or -1 if missing.

    `columns` gives the name of each source, with its kind or else its sorted labels. `term` has the
    steps that compute the first source from the column of its name.
    """
    X = np.zeros((len(values) + 1, len(columns) + 1))
    X[:, -1] = [*values, np.nan]
    tree = vf.DecisionTree(None, mode="regression", derive=True).fit(X, [*range(len(values)), -1])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.vf"
        tree.save(path)
        stored = path.read_bytes()
        # The derived feature takes the place of the last column.
        levels = [[] if isinstance(each, str) else each for each in columns.values()]
        names = list(columns)
        arrays = _arrays(stored) | {
            "columns.named": [1],
            "columns.name": [f"f({names[0]})", *names[1:]] if term else names,
            "columns.kind": [k if isinstance(k, str) else "category" for k in columns.values()],
            "columns.levels": list(map(len, levels)),
            "levels.label": [label for labels in levels for label in labels],
            "features.kind": [kind],
            "features.name": ["feature"],
            "features.sources": [len(columns)],
            "features.source": range(len(columns)),
            "features.numbers": [len(numbers)],
            "features.number": numbers,
            "features.phrase": phrases,
            "features.key": np.ravel(keys),
        }
        if term:
            arrays |= {
                "terms.column": [0],
                "terms.source": names[:1],
                "terms.steps": [len(term)],
                "terms.step": term,
            }
        path.write_bytes(_file(stored[: _HEADER_BYTES - 8], arrays))
        return vf.load_model(path)
