"""Exports compute each kind of derived feature from the raw columns."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from support import engines
from support.chosen_features import feature_model
from support.exported import assert_agrees

import vectorforge_py as vf

LARGEST = np.finfo(float).max
EXTREMES = [0, 5e-324, 1e-300, 2.0**-537, 0.1, 0.5, 1, 3, 2.0**512, 1e300, LARGEST, np.inf]
EXTREMES += [-0.5, -1e-300, -1e300, -LARGEST, -np.inf, np.nan]


def assert_computes(engine, X, expected, columns, kind, *, exactly=True, **parts):
    """The model and its export give the expected values, or a missing one for any not finite."""
    expected = np.asarray(expected, float)
    is_finite = np.isfinite(expected)
    values = np.unique(expected[is_finite])
    if exactly:
        neighbours = [np.nextafter(values, limit) for limit in (-LARGEST, LARGEST)]
        values = np.unique([values, *neighbours])
    model = feature_model(columns, kind, values, **parts)
    positions = np.where(is_finite, np.searchsorted(values, expected), -1)
    assert_array_equal(model.predict(X), positions)
    assert_array_equal(engine(model, X).iloc[:, 0], positions)


@pytest.mark.parametrize("part", ["hour", "weekday", "day", "month", "day_of_year"])
def test_calendar_parts(engine, part):
    edges = ["1600-02-29", "1900-03-01", "1970-01-01", "2000-03-01", "2024-12-31", "2100-03-01"]
    hours = np.random.default_rng(0).integers(-(10**6), 10**6, 200).astype("m8[h]")
    seconds = np.array(edges, "M8[s]")[:, None] + np.array([-1, 0, 1, 86400], "m8[s]")
    times = pd.Series([*seconds.ravel(), *(np.datetime64(0, "s") + hours), None], dtype="M8[us]")
    expected = {
        "hour": (times - times.dt.floor("D")).dt.total_seconds() / 3600,
        "weekday": times.dt.day_of_week + 1,
        "day": times.dt.day,
        "month": times.dt.month,
        "day_of_year": times.dt.day_of_year,
    }[part]
    assert_computes(engine, pd.DataFrame({"t": times}), expected, {"t": "time"}, part)


@pytest.mark.parametrize("engine", ["onnx", "c"], indirect=True)
def test_an_infinite_time_has_no_parts(engine):
    model = feature_model({"t": "time"}, "month", range(1, 13))
    X = pd.DataFrame({"t": [np.inf, -np.inf, -1]})
    assert engine(model, X).iloc[:, 0].tolist() == [-1, -1, 11]


@pytest.mark.parametrize("formula", ["a + b", "a - b", "a * b", "a / b", "a - b + c", "a / b * c"])
def test_arithmetic_on_extreme_numbers(engine, formula):
    names, symbols = formula.split()[::2], formula.split()[1::2]
    X = pd.DataFrame(product(EXTREMES, EXTREMES), columns=["a", "b"])
    X["c"] = np.random.default_rng(0).choice(EXTREMES, len(X))
    assert_computes(
        engine,
        X,
        X.eval(formula, engine="python"),
        dict.fromkeys(names, "number"),
        "sum" if symbols[0] in "+-" else "product",
        numbers=[1, *(1 if symbol in "+*" else -1 for symbol in symbols)],
    )


def test_a_direction(engine):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.choice(EXTREMES, (100, 32))).add_prefix("x")
    low, high, centre, slope = rng.normal([[-2], [2], [0], [0]], 0.3, (4, 32))
    centre[::2] = 0  # so that the least number underflows
    terms = np.nan_to_num((X.to_numpy().clip(low, high) - centre) * slope)
    numbers = np.column_stack([low, high, centre, slope]).ravel()
    columns = dict.fromkeys(X, "number")
    assert_computes(engine, X, terms.cumsum(axis=1)[:, -1], columns, "direction", numbers=numbers)


@pytest.mark.parametrize(
    ("steps", "function"),
    [
        (["- 2", "square"], lambda x: (x - 2) ** 2),
        *(([name], getattr(np, name)) for name in ["log", "log2", "log10", "log1p", "sqrt", "exp"]),
    ],
)
def test_a_term_of_a_formula_as_a_source(engine, steps, function):
    """Engines differ in a function's last bit, so the thresholds lie between the values."""
    x = [-np.inf, -800, -2.5, -1, -0.5, 0, 0.25, 1, 7, 1000, np.inf, np.nan]
    X = pd.DataFrame({"x": x, "z": 3.0})
    # A direction keeps an infinite term apart from a missing one.
    numbers = [-50, 50, 0.125, 1, 0, 9, 0, 1]
    with np.errstate(all="ignore"):
        expected = np.nan_to_num(function(X["x"]).clip(-50, 50) - 0.125) + 3
    columns = dict.fromkeys(X, "number")
    assert_computes(
        engine, X, expected, columns, "direction", exactly=False, numbers=numbers, term=steps
    )


@pytest.mark.slow
@pytest.mark.parametrize("count", [6, 3000])
@pytest.mark.parametrize("kind", ["count", "effect", "centred"])
def test_lookups(engine, kind, count):
    rng = np.random.default_rng(0)
    awkward = ["it's", 'a "b" \\', "日本😀", " padded", "padded", "12"]
    firsts, seconds = sorted(awkward + [f"k{k}" for k in range(count - 6)]), ["p", "q", "r"]
    parts = product(range(count + 1), range(4) if kind == "effect" else [0])
    keys = [key for key in parts if rng.random() < 0.7]
    numbers = rng.normal(size=len(keys) + 1)

    cells = [*awkward, *rng.choice(firsts, 30), " it's  ", "new", "", " ", None]
    others = [*EXTREMES[6:]] if kind == "centred" else [*seconds, "new", None]
    X = pd.DataFrame(product(cells, others), columns=["a", "b"])

    def part(cell, labels):
        if pd.isna(cell) or not cell.strip():
            return 0
        return next((labels.index(each) + 1 for each in (cell, cell.strip()) if each in labels), -1)

    known = dict(zip(keys, numbers[:-1], strict=True))
    expected = [
        known.get((part(a, firsts), part(b, seconds) if kind == "effect" else 0), numbers[-1])
        for a, b in X.itertuples(index=False)
    ]
    assert_computes(
        engine,
        X,
        X["b"] - expected if kind == "centred" else expected,
        {"a": firsts} | {"count": {}, "effect": {"b": seconds}, "centred": {"b": "number"}}[kind],
        kind,
        numbers=numbers,
        keys=keys if kind == "effect" else [first for first, _ in keys],
    )


@pytest.mark.parametrize(
    "engine", ["duckdb", "sqlite", pytest.param("postgresql", marks=pytest.mark.big)], indirect=True
)
@pytest.mark.parametrize(
    "values",
    [np.arange(200), np.arange(200) / 10, pd.date_range("1969-10-01", periods=200)],
    ids=["integers", "fractions", "dates"],
)
def test_a_long_list_of_labels_that_the_table_holds_as_values(engine, values):
    X = pd.DataFrame({"x": values})
    encoder = vf.ColumnTransformer([], "x", None, vf.LabelEncoder())
    model = vf.Pipeline([encoder, vf.DecisionTree(None, mode="regression")])
    model.fit(X.astype("category"), np.arange(200))
    assert engine(model, X)["prediction"].tolist() == list(range(200))


PHRASES = [
    " refund ", " not good ", " dont ", "poli", " pol", "ite ", " cafe ", " ελλασ ",
    " еж ", " straße ", "日", "日本", "😀", " 42 ", " null ", " x ",
]  # fmt: skip
TEXTS = {
    "REFUND!": [" refund "],
    "refund, refund\tand\nrefund\n": [" refund "],
    "refunds not so good": [],
    "Not -- \u2003 GOOD…": [" not good "],
    "don't don\u2019t": [" dont "],
    "impolite": ["poli", "ite "],
    "Polite": ["poli", " pol", "ite "],
    "poli日本語": ["poli", " pol", "日", "日本"],
    "本日 本": ["日"],
    "CAFÉ": [" cafe "],
    "\ufeffcafe\u0301 ' \u0301 re\u00adfund": [" cafe ", " refund "],
    "ΕΛΛΆΣ Ёж": [" ελλασ ", " еж "],
    "STRAẞE": [" straße "],
    "so😀\ufe0f\U0010ffff": ["😀"],
    "\uff32\uff45fund\u3000\uff14\uff12": [" refund ", " 42 "],
    '"refund"\\u0000\\\\x\'; -- <> ><null> */ %s $1': [" refund ", " null ", " x "],
    "é " * 3000 + "x": [" x "],
    "?!": [],
    "'": [],
    "": None,
    " \t\u00a0\n": None,
    None: None,
}


@pytest.mark.slow
@pytest.mark.parametrize("unused", [0, 20_000], ids=["few phrases", "many phrases"])
@pytest.mark.parametrize("column", ["text", ["a", "refund"]], ids=["text", "category"])
def test_a_word_score(engine, column, unused):
    weights = {phrase: (-2) ** k / 256 for k, phrase in enumerate(PHRASES)}
    weights |= {f" w{k} ": 1024 - k / 256 for k in range(unused)}
    texts = TEXTS | {" ".join(list(weights)[-300:]): list(weights)[-300:]}
    if engine.name in ("duckdb", "sqlite", "onnx"):  # The others' text cannot hold a NUL.
        texts["a\0REFUND"] = [" refund "]
    expected = [np.nan if has is None else sum(map(weights.get, has)) for has in texts.values()]
    X = pd.DataFrame({"word": list(texts)})
    parts = {"phrases": list(weights), "numbers": list(weights.values())}
    assert_computes(engine, X, expected, {"word": column}, "word_score", **parts)


def test_every_character_is_made_plain_as_in_the_core(engine):
    points = [*range(1, 0x600), *range(0x1E00, 0x2100), *range(0x3000, 0x3020)]
    points += [*range(0xFE00, 0xFF70), 0x60C, 0x61F, 0x964, 0x965]
    X = pd.DataFrame({"text": [f"a{chr(point)}b" for point in points]})
    letters = ["", " ", *"abcdefghijklmnopqrstuvwxyz09æœþðßασωежяіґա"]  # noqa: RUF001
    phrases = [f" a{letter}b " for letter in letters]
    values = range(len(phrases) + 1)
    model = feature_model(
        {"text": "text"}, "word_score", values, phrases=phrases, numbers=values[1:]
    )
    assert set(model.predict(X)) == set(values)
    assert_agrees(engine, model, X)


def test_onnx_needs_the_runtimes_own_operators_only_for_words():
    def domains(model):
        return {opset.domain for opset in model.to_onnx().opset_import}

    word = feature_model({"a": "text"}, "word", [0, 1], phrases=[" x "], numbers=[1])
    assert domains(word) - domains(feature_model({"a": "date"}, "day", [1, 2])) == {"com.microsoft"}
    assert engines.run_onnx(word, pd.DataFrame({"a": []}, dtype=object)).shape == (0, 1)


def test_a_phrase_that_no_text_has_is_refused():
    model = feature_model({"a": "text"}, "word", [0, 1], phrases=['A"'], numbers=[1])
    with pytest.raises(ValueError, match="a phrase that no text can have"):
        model.to_sql("t", "sqlite")


def orders(rows, seed):
    """A table in which words, the weekday, a ratio and a shop all matter."""
    rng = np.random.default_rng(seed)
    words = rng.integers(150, size=(rows, 7))
    spelled = np.array([f"{('Wörd', 'mot', 'слово')[k % 3]}{k}" for k in range(150)])
    is_refund, shop = rng.random(rows) < 0.3, rng.integers(60, size=rows)
    X = pd.DataFrame(
        {
            "review": [", ".join(row) for row in spelled[words]]
            + np.where(is_refund, " Refund!", "").astype(object),
            "day": pd.Timestamp("1969-01-01") + pd.to_timedelta(rng.integers(900, size=rows), "D"),
            "debt": rng.lognormal(size=rows),
            "income": rng.lognormal(size=rows),
            "shop": [f"shop {k}" for k in shop],
        }
    )
    y = np.sin(words).sum(axis=1) + 4 * is_refund + 4 * (X["day"].dt.day_of_week > 4)
    y += 6 * (X["debt"] > X["income"]) + 4 * np.cos(shop)
    return X.mask(rng.random(X.shape) < 0.03), y


@pytest.fixture(scope="module")
def fits():
    X, y = orders(900, 0)
    passed_on = vf.ColumnTransformer(["debt", "income"], ["review"], vf.StandardScaler(), None)
    tree = vf.DecisionTree(5, mode="regression", derive=True)
    known = X[["debt", "income"]].notna().all(axis=1)
    return {
        "automatic": vf.GradientBoosting().fit(X, y),
        "classes": vf.GradientBoosting().fit(X, pd.qcut(y, 3, ["a", "b", "c"]).astype(str)),
        "forest": vf.RandomForest(5, 6, mode="regression", derive=True).fit(X, y),
        "pipeline": vf.Pipeline([passed_on, tree]).fit(X[known], y[known]),
    }


@pytest.mark.slow
@pytest.mark.parametrize("name", ["automatic", "classes", "forest", "pipeline"])
def test_fitted_models_on_new_rows(engine, fits, name):
    model = fits[name]
    if name != "pipeline":
        assert {"word", "weekday"} <= set(model.features()["kind"])
    new, _ = orders(200, 1)
    new.loc[: len(TEXTS) - 1, "review"] = list(TEXTS)
    new.loc[::7, "shop"], new.loc[::11, "income"] = "Shop of others", 0
    assert_agrees(engine, model, new)


@pytest.mark.parametrize(
    "engine", ["duckdb", "sqlite", pytest.param("postgresql", marks=pytest.mark.big)], indirect=True
)
def test_parts_of_dates_that_are_spelled_as_text(engine):
    days = pd.date_range("1969-01-01", periods=800)
    X, y = pd.DataFrame({"day": days.strftime("%d/%m/%Y")}), (days.day > 20) + 2 * (days.month == 3)
    tree = vf.DecisionTree(None, mode="regression", derive=True).fit(X, y)
    assert engine(tree, X)["prediction"].tolist() == y.tolist()
    assert {"day(day)", "month(day)"} <= set(tree.splits()["feature"])


@pytest.mark.parametrize("zone", ["Europe/Berlin", "Pacific/Auckland"])
def test_the_weekdays_of_midnights_east_of_greenwich(engine, zone):
    days = pd.Series(pd.date_range("2021-01-01", periods=400))
    X, y = days.dt.tz_localize(zone).to_frame("day"), days.dt.day_of_week * 1.0
    tree = vf.DecisionTree(derive=True).fit(X, y)
    assert_array_equal(engine(tree, X).iloc[:, 0], y)


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%d.%m.%Y"])
def test_sql_reads_a_zoned_midnight_in_text_as_its_date(engine, spelling):
    days = pd.Series(pd.date_range("2021-01-01", periods=60))
    tree = vf.DecisionTree(derive=True).fit(
        days.dt.strftime(spelling).to_frame("day"), days.dt.day_of_week * 1.0
    )
    clocks = [" 00:00:00+01:00", "T00:00:00.000+13:00", " 00:00:00-06:00", " 00:00:10+01:00", ""]
    X = pd.DataFrame({"day": [f"2021-02-01{clock}" for clock in clocks] + [None]})
    assert tree.predict(X)[:5].tolist() == [0, 0, 0, 6, 0]
    if engine.name in ("c", "onnx"):  # They take seconds.
        X = pd.to_datetime(X["day"], utc=True, format="ISO8601").to_frame()
    assert_agrees(engine, tree, X)
