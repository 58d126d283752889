import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import vectorforge_py as vf


@pytest.fixture(scope="module")
def table():
    rng, n = np.random.default_rng(0), 600
    X = pd.DataFrame(
        {
            "dose": np.where(rng.random(n) < 0.1, np.nan, rng.random(n)),
            "town": rng.choice(["$a$", "b", "c"], n),
            "debt": rng.lognormal(0, 3, n),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 1500, n), "D"),
            "wait": pd.to_timedelta(rng.integers(0, 6, n), "D"),
        }
    )
    y = 20 * X.dose.fillna(1) + 3 * (X.town == "b") + np.log(X.debt) / 2 + X.wait.dt.days / 2
    return X, y + X.day.dt.year - 2020 + rng.normal(size=n)


@pytest.fixture(scope="module")
def model(table):
    return vf.AdditiveBoosting(0).fit(*table)


def texts(labels):
    return [label.get_text() for label in labels]


def test_panels_come_by_importance_on_one_scale(model):
    assert model.plot_terms(top=2).axes[0].get_xlabel() == "dose"
    panels = model.plot_terms(["debt", "day", "wait"]).axes
    assert [ax.get_xlabel() for ax in panels] == ["debt (uneven scale)", "day", "wait (days)"]
    assert len({ax.get_ylim() for ax in panels}) == 1
    assert any(text.startswith("2022") for text in texts(panels[1].get_xticklabels()))


def test_a_number_has_its_steps_band_rows_and_missing_values(model):
    ax = plt.figure().add_subplot()
    assert model.plot_terms("dose", ax=ax) is ax.figure
    cells = model.terms().query("term == 'dose'")
    steps, gap = cells[~cells.missing], cells[cells.missing].iloc[0]
    band, line = (patch.get_data() for patch in ax.patches[:2])
    np.testing.assert_allclose(line.values, steps.contribution)
    np.testing.assert_allclose(band.values - band.baseline, 2 * steps.spread)
    point, bars = ax.containers
    assert point[0].get_ydata()[0] == gap.contribution
    areas = [bar.get_width() * bar.get_height() for bar in bars]
    assert areas[-1] / sum(areas) == pytest.approx(gap.rows / 600)


def test_categories_have_their_labels_as_text_and_their_rows(model, table):
    [ax] = model.plot_terms("town", labels={"b": "Bath", "town": "Town"}, colors="red").axes
    assert texts(ax.get_yticklabels())[0] == "Bath"
    assert r"\$a\$" in " ".join(texts(ax.get_yticklabels()))
    assert texts(ax.texts)[0] == str((table[0].town == "b").sum())
    assert (ax.get_ylabel(), ax.containers[0][0].get_color()) == ("Town", "#ff0000")


def test_hundreds_of_labels_are_cut_to_the_room():
    codes = np.arange(3000) % 300
    X = pd.DataFrame({"zip": [f"z{code}" for code in codes]})
    ax = plt.figure(figsize=(4, 2)).add_subplot()
    vf.AdditiveBoosting().fit(X, np.sin(codes)).plot_terms(ax=ax)
    assert f"({len(ax.get_yticks())} of " in ax.get_ylabel()


def test_a_pair_is_centred_and_masks_cells_without_rows():
    X = pd.DataFrame([(a, b) for a in "pqr" for b in "xyz" if a + b != "rz"] * 40, columns=[*"ab"])
    y = 1.0 * ((X.a == "p") == (X.b == "x")) + (X.a + X.b == "qz")
    model = vf.AdditiveBoosting(1).fit(X, y)
    [mesh] = model.plot_terms("a & b").axes[0].collections
    assert mesh.norm(0) == 0.5
    cells = model.terms().query("term == 'a & b' and rows > 0")
    assert set(mesh.get_array().compressed()) == set(cells.contribution)
    assert mesh.get_array().mask.sum() == 1


def test_the_axis_names_the_unit(table):
    X, y = table[0][["dose"]], table[1]

    def unit(model, **arguments):
        return model.plot_terms(**arguments).axes[0].get_ylabel()

    binary = vf.AdditiveBoosting().fit(X, np.where(y > 15, "yes", "no"))
    assert (unit(binary), unit(binary.scorecard())) == ("log-odds of yes", "points")
    assert unit(vf.AdditiveBoosting(loss="poisson").fit(X, y.abs())) == "log of the mean"
    quantiles = vf.AdditiveBoosting(quantile=[0.1, 0.9]).fit(X, y)
    assert unit(quantiles, output=0.9) == "quantile 0.9"
    classes = vf.AdditiveBoosting().fit(X, pd.qcut(y, 3, ["low", "mid", "high"]))
    assert unit(classes, output="mid") == "score of mid"
    with pytest.raises(ValueError, match="output must be one of"):
        unit(classes, output="top")


def test_bad_arguments_leave_no_figure(model):
    for name, value in [("terms", "age"), ("terms", []), ("top", 0), ("output", "a")]:
        with pytest.raises(ValueError, match=name):
            model.plot_terms(**{name: value})
    assert not plt.get_fignums()
    with pytest.raises(ValueError, match="room for one term"):
        model.plot_terms(ax=plt.gca())
