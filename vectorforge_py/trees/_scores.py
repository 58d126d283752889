"""The score of a model of several outputs or of survival."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._data.labels import Vector, read_weights
from .._data.outcomes import split_columns
from .._data.spelling import label_texts
from .._data.survival import read_survival
from ..metrics import accuracy_score, r2_score
from ._fitted import Fitted


def _true_columns(fitted: Fitted, y: Any) -> list[Vector]:
    """The columns of y in the model's order: by name if both have names."""
    columns, names = split_columns(y)
    if names and fitted.target_names:
        by_name = dict(zip(map(str, names), columns, strict=True))
        if absent := [name for name in fitted.facts["targets"] if name not in by_name]:
            raise ValueError(f'y has no column "{absent[0]}", which the model was fitted on')
        return [by_name[name] for name in fitted.facts["targets"]]
    if len(columns) != fitted.outputs:
        raise ValueError(f"y must have {fitted.outputs} columns, but has {len(columns)}")
    return columns


def _spelled(labels: Vector) -> NDArray[Any]:
    codes, distinct = pd.factorize(labels)
    return np.array(label_texts(distinct.tolist()), dtype=object)[codes]


def score(fitted: Fitted, predictions: Any, y: Any, sample_weight: Any) -> float:
    """Concordance, accuracy or R squared, as `TreeModel.score` describes."""
    if fitted.facts["survival"][0]:
        times, events = read_survival(y)
        weights = read_weights(sample_weight)
        answer = fitted.core.inspect(
            "concordance", times=times, events=events, risks=predictions, weights=weights
        )
        return float(answer["concordance"][0])
    metric = accuracy_score if fitted.classifies else r2_score
    if fitted.outputs == 1:
        return metric(y, predictions, sample_weight)
    pairs = list(zip(_true_columns(fitted, y), split_columns(predictions)[0], strict=True))
    scores = [metric(*pair, sample_weight) for pair in pairs]  # This also checks each column.
    if not fitted.classifies:
        return float(np.mean(scores))
    right = np.all([_spelled(truth) == _spelled(guess) for truth, guess in pairs], axis=0)
    return float(np.average(right, weights=read_weights(sample_weight)))
