"""Dates that arrive as midnights in a zone keep their days."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import vectorforge_py as vf

DAYS = pd.Series(pd.date_range("2021-01-01", periods=500), name="day")
IS_WEEKEND = (DAYS.dt.day_of_week >= 5).to_numpy(float)
ZONES = ["Europe/Berlin", "Europe/London", "Asia/Kathmandu", "Pacific/Auckland", "America/Chicago"]
FORMS = {
    "typed": lambda times: times.to_frame(),
    "polars": lambda times: pl.from_pandas(times.to_frame()),
    "arrow": lambda times: pa.table({"day": times}),
    "objects": lambda times: times.astype(object).to_frame(),
    "records": lambda times: [{"day": time.to_pydatetime()} for time in times],
    "text": lambda times: times.astype(str).to_frame(),
}


def weekend_tree(X, y=IS_WEEKEND):
    return vf.DecisionTree(1, derive=True).fit(X, y)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("zone", ZONES)
def test_a_model_of_dates_takes_them_as_dates(zone, form):
    y = np.random.default_rng(0).random(len(DAYS))
    # Every other day is a threshold, so a shift by any part of a day shows.
    tree = vf.DecisionTree(None, derive=True).fit(DAYS[::2].to_frame(), y[::2])
    midnights = DAYS.dt.tz_localize(zone)
    assert_array_equal(tree.predict(FORMS[form](midnights)), tree.predict(DAYS.to_frame()))
    assert weekend_tree(DAYS.to_frame()).predict(FORMS[form](midnights[1:2])) == [1]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("zone", ZONES)
def test_a_fit_names_their_own_weekdays_and_takes_them_in_any_form(zone, form):
    midnights = DAYS.dt.tz_localize(zone)
    tree = vf.load_model(weekend_tree(FORMS[form](midnights)).to_bytes())
    assert "weekday(day) <= Fri" in tree.rules()
    for given in (midnights, midnights.dt.tz_convert("UTC"), DAYS):
        assert_array_equal(tree.predict(given.to_frame()), IS_WEEKEND)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("2021-03-06T00:00+01:00", "2021-03-06"),
        ("20210306T000000+0100", "2021-03-06"),
        ("2021-03-06 00:00:00.000+13:00", "2021-03-06"),
        ("2021-03-05 00:00:00-06:00", "2021-03-05"),
        ("   2021-03-06 00:00+01:00 ", "2021-03-06"),
    ],
)
def test_one_record_takes_a_midnight_as_its_date(text, day):
    tree = vf.DecisionTree(None).fit(DAYS.to_frame(), np.arange(500.0))
    expected = (pd.Timestamp(day) - DAYS[0]).days
    assert tree.predict({"day": text}) == [expected]
    assert_array_equal(tree.predict(pd.DataFrame({"day": [text, day]})), [expected, expected])


def test_a_fit_in_winter_holds_in_summer():
    midnights = DAYS.dt.tz_localize("Europe/Berlin").to_frame()
    assert_array_equal(weekend_tree(midnights[:60], IS_WEEKEND[:60]).predict(midnights), IS_WEEKEND)


def test_among_other_times_of_day_a_midnight_is_an_instant():
    hours = pd.Series(pd.date_range("2021-01-01", periods=400, freq="h", tz="Asia/Tokyo"))
    X, y = hours.to_frame("at"), np.arange(400.0)
    tree = vf.DecisionTree(None, derive=True).fit(X, y)
    assert_array_equal(tree.predict(X[::24]), y[::24])
    in_utc = hours.dt.tz_convert("UTC").to_frame("at")
    assert tree.to_bytes() == vf.DecisionTree(None, derive=True).fit(in_utc, y).to_bytes()


def test_the_last_time_that_pandas_holds_is_read_in_any_zone():
    last = pd.Series(np.array(["9999-12-31T23:59:59", "NaT"], "M8[us]"), name="day")
    zoned = last.dt.tz_localize("UTC").dt.tz_convert("Europe/Berlin")
    tree = vf.DecisionTree().fit(DAYS.to_frame(), np.arange(500.0))
    assert_array_equal(tree.predict(zoned.to_frame()), tree.predict(last.to_frame()))
