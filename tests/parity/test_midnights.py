"""Midnights in a zone keep their days on the way between the languages."""

import datetime

import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import vectorforge_py as vf
from vectorforge_py import r

DAYS = pd.Series(pd.date_range("2018-01-01", periods=500), name="day")
WEEKDAYS = DAYS.dt.day_of_week.to_numpy(float)


@pytest.mark.parametrize(
    "zone", ["Europe/London", "Pacific/Auckland", datetime.timezone(datetime.timedelta(hours=1))]
)
def test_both_languages_fit_the_same_model(zone):
    X = DAYS.dt.tz_localize(zone).to_frame()
    ours = vf.DecisionTree(derive=True).fit(X, WEEKDAYS)
    theirs = r.run("DecisionTree$new(derive = TRUE)$fit(X, y)", X=X, y=WEEKDAYS)
    assert theirs.to_bytes() == ours.to_bytes()


def test_times_on_the_clock_of_rs_session_keep_it(monkeypatch):
    tree = vf.DecisionTree(derive=True).fit(DAYS.to_frame(), WEEKDAYS)
    monkeypatch.setenv("TZ", "Europe/Berlin")
    X = r.run("data.frame(day = as.POSIXct(text))", text=DAYS.astype(str).to_numpy(object))
    assert_array_equal(tree.predict(X), WEEKDAYS)
