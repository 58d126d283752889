"""What a job from another booster needs: a loss written in Python, and its imported models."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import lightgbm
import numpy as np
import sklearn.ensemble
import xgboost

import vectorforge_py as vf

from .timing import THREADS, duration, print_table, race, ratio
from .workloads import friedman, load_split, squared_error


def _own_loss(shrink: int) -> Iterator[dict[str, object]]:
    for rows in 2000, 100_000 // shrink, 1_000_000 // shrink:
        data = friedman(rows)
        for ntrees in 100, "auto":
            models = {
                name: vf.GradientBoosting(ntrees, loss=loss, n_jobs=THREADS)
                for name, loss in (("built in", None), ("by hand", squared_error))
            }
            seconds = race({name: partial(model.fit, *data) for name, model in models.items()})
            built_in, by_hand = (model.predict(data.X) for model in models.values())
            yield {
                "Rows": f"{rows:,}",
                "ntrees": ntrees,
                "Built in": duration(seconds["built in"]),
                "By hand, times as long": ratio(seconds["by hand"] / seconds["built in"]),
                "Largest difference": f"{np.abs(built_in - by_hand).max():.2g}",
            }


def _peers(kind: str) -> dict[str, Any]:
    light = partial(getattr(lightgbm, "LGBM" + kind), n_jobs=THREADS, verbose=-1)
    extreme = partial(getattr(xgboost, "XGB" + kind), n_jobs=THREADS)
    return {
        "LightGBM": light(),
        "LightGBM, 255 leaves": light(num_leaves=255),
        "XGBoost": extreme(),
        "XGBoost, depth 10": extreme(max_depth=10),
        "HistGradientBoosting": getattr(sklearn.ensemble, "HistGradientBoosting" + kind)(),
    }


def _imported(shrink: int) -> Iterator[dict[str, object]]:
    leads: dict[str, dict[str, object]] = {}
    for name in "friedman", "synth", "flights", "letter":
        data, held_out = load_split(name, shrink)
        for peer, model in _peers(
            "Regressor" if data.mode == "regression" else "Classifier"
        ).items():
            ours = vf.import_model(model.fit(data.X[:100_000], data.y[:100_000]))
            both = {"ours": ours.set_params(n_jobs=THREADS), "theirs": model}
            seconds = race(
                {who: partial(each.predict, held_out.X) for who, each in both.items()}, 5, 2
            )
            leads.setdefault(peer, {"Model": peer})[name] = ratio(
                seconds["theirs"] / seconds["ours"]
            )
    yield from leads.values()


def run(quick: bool) -> None:
    print_table("Squared error written in Python", _own_loss(10 if quick else 1))
    print_table("Imported boosters predict this many times faster", _imported(10 if quick else 1))
