"""Calendar parts, against pandas' own."""

import numpy as np
import pandas as pd
import pytest
from support.featured import derived

import vectorforge_py as vf

PARTS = {
    "hour": lambda times: times.dt.hour,
    "weekday": lambda times: times.dt.day_of_week + 1,
    "day": lambda times: times.dt.day,
    "month": lambda times: times.dt.month,
    "day_of_year": lambda times: times.dt.day_of_year,
}


def hours(count, seed, first="1590", last="2410"):
    low, high = (np.datetime64(year, "h").astype(int) for year in (first, last))
    drawn = np.random.default_rng(seed).integers(low, high, count)
    return pd.Series(drawn.astype("datetime64[h]").astype("datetime64[s]"), name="at")


@pytest.mark.parametrize("part", PARTS)
def test_a_tree_learns_each_part_exactly_over_eight_centuries(part):
    times, fresh = hours(30_000, 0), hours(3000, 1)
    leap_days = pd.Series(["1600-02-29", "1900-03-01", "2000-02-29", "2000-12-31", "1969-12-31"])
    fresh = pd.concat([fresh, leap_days.astype("datetime64[s]").rename("at")])
    tree = vf.DecisionTree(None, derive=True).fit(times.to_frame(), PARTS[part](times) * 1.0)
    assert tree.splits()["feature"][0] == f"{part}(at)"
    assert (tree.predict(fresh.to_frame()) == PARTS[part](fresh)).mean() > 0.998


def test_rules_name_the_days():
    times = hours(500, 0, "2020", "2023")
    tree = vf.DecisionTree(derive=True).fit(times.to_frame(), times.dt.day_of_week >= 5)
    assert "weekday(at) <= Fri: false" in tree.rules()
    assert "weekday(at) > Fri: true" in tree.rules()


def test_a_time_with_a_zone_has_the_parts_of_its_instant_in_utc():
    times = hours(500, 0, "2020", "2023").dt.tz_localize("UTC")
    y = times.dt.hour * 1.0
    fits = [
        vf.DecisionTree(derive=True).fit(form.to_frame(), y).to_bytes()
        for form in (times, times.dt.tz_convert("Asia/Kolkata"), times.dt.tz_localize(None))
    ]
    assert fits[0] == fits[1] == fits[2]


@pytest.mark.parametrize(
    ("step", "count", "parts"),
    [
        ("min", 600, []),
        ("h", 100, ["hour"]),
        ("D", 80, ["weekday"]),
        ("7D", 40, ["day"]),
        ("MS", 30, ["weekday", "month", "day_of_year"]),
    ],
)
def test_only_parts_that_vary_and_recur_are_derived(step, count, parts):
    X = pd.DataFrame({"at": pd.date_range("2021-01-01", periods=count, freq=step)})
    tree = vf.DecisionTree(derive=True).fit(X, np.arange(count) * 1.0)
    assert list(derived(tree).values()) == parts


def test_a_missing_time_has_missing_parts():
    times = hours(600, 0, "2020", "2023")
    times[::6] = pd.NaT
    y = times.dt.hour.fillna(-5)
    tree = vf.DecisionTree(None, derive=True).fit(times.to_frame(), y)
    assert tree.predict([{"at": None}, {"at": "2031-05-06T07:00"}]).tolist() == [-5, 7]


def test_the_default_booster_forecasts_a_daily_and_weekly_pattern():
    times = pd.Series(pd.date_range("2022-01-01", periods=4000, freq="h"), name="at")
    pattern = np.sin(times.dt.hour / 4) * np.where(times.dt.day_of_week < 5, 3, 1)
    y = pattern + np.random.default_rng(0).normal(size=len(times)) / 3
    model = vf.GradientBoosting().fit(times[:3500].to_frame(), y[:3500], time="at")
    assert np.mean((model.predict(times[3500:].to_frame()) - pattern[3500:]) ** 2) < 0.03


@pytest.mark.parametrize("days", [400, 700, 1100])
def test_a_trend_is_not_taken_for_a_season(days):
    rng, last = np.random.default_rng(0), days * 6 // 7
    X = pd.DataFrame({"at": pd.date_range("2020-01-01", periods=days), "x": rng.normal(size=days)})
    y = np.arange(days) / 50 + X["x"] + rng.normal(size=days) / 3
    fits = [vf.GradientBoosting(derive=flag).fit(X[:last], y[:last], time="at") for flag in (1, 0)]
    error, without = (np.mean((fit.predict(X[last:]) - y[last:]) ** 2) for fit in fits)
    assert error < 1.25 * without
