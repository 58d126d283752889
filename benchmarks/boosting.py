"""Gradient boosting: 100 rounds of depth 6, at rate 0.1 and 255 bins."""

import statistics
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import lightgbm
import sklearn.ensemble
import xgboost
from sklearn.metrics import log_loss, mean_squared_error

import vectorforge_py as vf

from .timing import THREADS, duration, print_table, race, ratio
from .workloads import ENSEMBLE_WORKLOADS, Workload, load_split

OURS = "vectorforge"


def contenders(mode: str) -> dict[str, Any]:
    kind = "Regressor" if mode == "regression" else "Classifier"
    shared = {"max_depth": 6, "learning_rate": 0.1}
    light = partial(
        getattr(lightgbm, "LGBM" + kind), num_leaves=64, n_jobs=THREADS, verbose=-1, **shared
    )
    return {
        OURS: vf.GradientBoosting(100, mode=mode, n_jobs=THREADS),
        "LightGBM": light(),
        "LightGBM, quantised": light(use_quantized_grad=True),
        "LightGBM, GOSS": light(data_sample_strategy="goss"),
        "XGBoost": getattr(xgboost, "XGB" + kind)(max_bin=255, n_jobs=THREADS, **shared),
        "HistGradientBoosting": getattr(sklearn.ensemble, "HistGradientBoosting" + kind)(
            max_leaf_nodes=None, early_stopping=False, **shared
        ),
    }


def held_out_loss(model: Any, data: Workload) -> float:
    if data.mode == "regression":
        return float(mean_squared_error(data.y, model.predict(data.X)))
    return float(log_loss(data.y, model.predict_proba(data.X)))


def fastest_peers(
    seconds: Mapping[str, float], losses: Mapping[str, float], ours: str = OURS
) -> list[str]:
    """The peers from the fastest on, with those whose loss is over 1% above ours at the end."""
    peers = [who for who in seconds if not who.startswith(OURS)]
    return sorted(peers, key=lambda who: (losses[who] > 1.01 * losses[ours], seconds[who]))


def _rows(shrink: int) -> Iterator[dict[str, object]]:
    leads = []
    for name in ENSEMBLE_WORKLOADS:
        data, held_out = load_split(name, shrink)
        models = contenders(data.mode)
        seconds = race({who: partial(model.fit, *data) for who, model in models.items()}, 5, 4)
        batch = race({who: partial(models[who].predict, held_out.X) for who in (OURS, "XGBoost")})
        losses = {who: held_out_loss(model, held_out) for who, model in models.items()}
        leads.append(seconds[fastest_peers(seconds, losses)[0]] / seconds[OURS])
        loss = losses[OURS] / losses["LightGBM"]
        yield (
            {"Workload": name}
            | {who: duration(value) for who, value in seconds.items()}
            | {
                "× fastest peer": ratio(leads[-1]),
                "Held-out loss / LightGBM's": ratio(loss),
                "Prediction, × XGBoost": ratio(batch["XGBoost"] / batch[OURS]),
            }
        )
    yield {
        "Workload": "geometric mean",
        "× fastest peer": ratio(statistics.geometric_mean(leads)),
    }


def run(quick: bool) -> None:
    print_table("Gradient boosting", _rows(10 if quick else 1))
