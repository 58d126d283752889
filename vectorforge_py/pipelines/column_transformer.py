"""One transformer for a table's numeric columns, and another for its categories."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils import TransformerTags

from .. import _core
from .._data.columns import as_series
from .._data.frames import is_frame, pandas_frame
from .._data.table import open_table
from .composite import Composite, check_transformer, fit_transformer, needed_method, snapshot

_BLOCKS = ("num", "cat")


def _names(columns: Any) -> list[str]:
    if columns is None:
        return []
    return [columns] if isinstance(columns, str) else [str(name) for name in columns]


def _select(df: Any, wanted: list[str]) -> pd.DataFrame:
    source = open_table(df)
    names = source.shown_names
    positions = _core.locate_like(wanted, len(wanted), names, source.width)
    if (given := pandas_frame(df)) is not None:
        return given.iloc[:, positions].set_axis(wanted, axis=1)
    return pd.DataFrame({names[j]: as_series(source.column(j)) for j in positions})


def _join(blocks: dict[str, Any], df: Any) -> pd.DataFrame:
    frames = []
    for kind, block in blocks.items():
        if is_frame(block) and not isinstance(block, pd.DataFrame):
            block = _select(block, open_table(block).shown_names)
        if not isinstance(block, pd.DataFrame):
            block = pd.DataFrame(block.toarray() if issparse(block) else block)
            block.columns = [f"{kind}{j + 1}" for j in range(block.shape[1])]
        frames.append(block.reset_index(drop=True))
    if any(len(frame) != open_table(df).rows for frame in frames):
        raise ValueError("num_pipeline and cat_pipeline must return a row for each row of df")
    joined = pd.concat(frames, axis=1)
    given = pandas_frame(df)
    return joined if given is None else joined.set_axis(given.index)


class ColumnTransformer(Composite):
    """Transforms two blocks of columns, and joins them in a DataFrame, the numeric block first.

    Columns that are not listed are dropped. Unnamed columns are called x1, x2, ...

    Args:
        num_cols: The names of the first block's columns. It may be empty.
        cat_cols: The names of the second block's, which must be other columns.
        num_pipeline: A transformer or a Pipeline, which is fitted in place. With None, the block
            passes through as it is.
        cat_pipeline: The same, for the second block.
    """

    _type = "ColumnTransformer"

    def __init__(
        self, num_cols: Any, cat_cols: Any, num_pipeline: Any = None, cat_pipeline: Any = None
    ) -> None:
        self.num_cols = num_cols
        self.cat_cols = cat_cols
        self.num_pipeline = num_pipeline
        self.cat_pipeline = cat_pipeline

    def fit(self, df: Any, y: Any = None) -> Self:
        """Fits both transformers. A failure leaves the previous model."""
        self.fit_transform(df, y)
        return self

    def fit_transform(self, df: Any, y: Any = None) -> Any:
        """`fit`, and then `transform`."""
        columns = {"num_cols": _names(self.num_cols), "cat_cols": _names(self.cat_cols)}
        # This refuses names that no model file can hold, even in a block that no step sees.
        _core.pack_composite({"type": [self._type], **columns}, [b"", b""])
        listed = pd.Index(columns["num_cols"] + columns["cat_cols"])
        if listed.empty:
            raise ValueError("num_cols and cat_cols are both empty; list at least one column")
        if listed.has_duplicates:
            twice = listed[listed.duplicated()][0]
            raise ValueError(f'num_cols and cat_cols list column "{twice}" more than once')
        if absent := listed.difference(open_table(df).shown_names).tolist():
            raise ValueError(f'df has no column "{absent[0]}", which num_cols or cat_cols lists')
        blocks, fitted = {}, []
        with self._fitting():
            for kind, wanted, step in zip(_BLOCKS, columns.values(), self._parts(), strict=True):
                if wanted:
                    blocks[kind] = _select(df, wanted)
                if wanted and step is not None:
                    check_transformer(step, f"{kind}_pipeline")
                    blocks[kind] = fit_transformer(step, blocks[kind], y)
                fitted.append(snapshot(step) if wanted else None)
            joined = _join(blocks, df)
            self._fitted = fitted, columns
        return self._as_chosen(joined, df)

    def transform(self, df: Any) -> Any:
        """The transformed blocks, side by side."""
        steps, columns = self._state
        blocks = {}
        for kind, step in zip(_BLOCKS, steps, strict=True):
            if wanted := columns[f"{kind}_cols"]:
                block = _select(df, wanted)
                blocks[kind] = block if step is None else step.transform(block)
        return self._as_chosen(_join(blocks, df), df)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The names that the steps give the listed columns. `input_features` is not needed."""
        steps, columns = self._state
        names: list[str] = []
        for kind, step in zip(_BLOCKS, steps, strict=True):
            wanted = columns[f"{kind}_cols"]
            names.extend(
                wanted if step is None else needed_method(step, "get_feature_names_out")(wanted)
            )
        return np.array(names, dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags = TransformerTags()
        return tags

    def _parts(self) -> Sequence[Any]:
        return self.num_pipeline, self.cat_pipeline

    @classmethod
    def _from_parts(cls, parts: list[Any], arrays: dict[str, list[str]]) -> Self:
        return cls(list(arrays["num_cols"]), list(arrays["cat_cols"]), *parts)
