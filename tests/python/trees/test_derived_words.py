"""Words of free text, and pieces of dirty labels."""

import pickle
import unicodedata

import numpy as np
import pandas as pd
import pytest
from support import featured
from support.featured import Draws, derived

import vectorforge_py as vf


def reviews(rows, seed):
    draws = Draws(rows, seed)
    text, leaning = featured.reviews(draws)
    return pd.DataFrame({"review": text}), leaning + draws.noise() / 4, leaning


@pytest.fixture(scope="module")
def booster():
    X, y, _ = reviews(1500, 0)
    return vf.GradientBoosting().fit(X, y)


def test_sentences_are_text_and_titles_are_categories():
    X, y = featured.table(1000)
    X["declared"] = X["review"].astype("category")
    schema = vf.DecisionTree(derive=False).fit(X, y).schema().set_index("column")
    assert schema["kind"][["review", "title", "declared"]].tolist() == ["text", *["category"] * 2]
    assert schema["levels"]["review"] in (None, [])


def test_a_tree_finds_the_telling_words_and_no_others():
    X, y, _ = reviews(1500, 0)
    tree = vf.DecisionTree(derive=True).fit(X, y)
    words = {name.removeprefix("review has ").strip('"') for name in derived(tree)}
    assert words == {"refund", "broken", "отлично", "tres", "吃"}
    assert 'review has "refund"' in tree.rules()
    assert 'review lacks "refund"' in tree.rules()
    fresh, _, truth = reviews(500, 1)
    assert np.mean((tree.predict(fresh) - truth) ** 2) < 0.02


def test_a_tree_with_words_does_not_depend_on_the_order_of_the_rows():
    X, y = featured.table(1200)
    weights, order = Draws(1200, 5).uniform(), np.random.default_rng(0).permutation(1200)
    tree = vf.DecisionTree(8, derive=True)
    whole = tree.fit(X, y, weights).to_bytes()
    assert tree.fit(X.iloc[order], y[order], weights[order]).to_bytes() == whole


def test_the_default_booster_reads_new_sentences(booster):
    fresh, _, truth = reviews(500, 1)
    assert np.mean((booster.predict(fresh) - truth) ** 2) < 0.02


@pytest.mark.parametrize(
    "respell",
    [
        str.upper,
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "\t" + text.replace(" ", ",\u00a0 ") + "!\r\n",
        lambda text: text.replace("refund", "\uff52efund").replace("è", "e"),
    ],
    ids=["capitals", "decomposed", "punctuation", "full width and no accents"],
)
def test_a_spelling_changes_neither_a_prediction_nor_a_fit(booster, respell):
    X, y, _ = reviews(1500, 0)
    np.testing.assert_array_equal(booster.predict(X.map(respell)), booster.predict(X))
    tree = vf.DecisionTree(derive=True)
    assert tree.fit(X.map(respell), y).to_bytes() == tree.fit(X, y).to_bytes()


def test_a_script_without_spaces_is_read_by_its_characters():
    draws = Draws(1200, 0)
    parts = [
        draws.choice(["今天", "我们", "这家", "餐厅", "服务", "价格", "朋友"]) for _ in range(5)
    ]
    is_good = draws.uniform() < 0.5
    text = parts[0] + parts[1] + np.where(is_good, "很好", "好差") + parts[2] + parts[3] + parts[4]
    tree = vf.DecisionTree(derive=True).fit({"review": text}, is_good)
    assert tree.schema()["kind"].tolist() == ["text"]
    assert tree.predict({"review": ["东西很好啊", "东西好差啊"]}).tolist() == [True, False]


def test_two_words_together_can_mean_what_neither_does():
    draws = Draws(1500, 0)
    first, second = draws.choice(["not", "very"]), draws.choice(["good", "bad"])
    rest = [" " + draws.choice(featured.FILLERS) for _ in range(4)]
    text = first + " " + second + rest[0] + rest[1] + rest[2] + rest[3]
    model = vf.GradientBoosting().fit({"review": text}, (first == "very") == (second == "good"))
    fresh = {"review": ["it is not good", "it is not bad", "so very good", "so very bad"]}
    assert model.predict(fresh).tolist() == [False, True, True, False]


def test_pieces_carry_over_to_labels_that_are_misspelled_anew():
    draws = Draws(2000, 0)
    labels, pay = featured.titles(draws)
    model = vf.GradientBoosting().fit({"title": labels}, pay + draws.noise() / 4)
    fresh = {"title": ["Polic Oficer (night)", "bus drivr 2", "Libraryan"]}
    np.testing.assert_allclose(model.predict(fresh), [2, -1, 0], atol=0.6)


def test_no_rare_word_and_no_sentence_is_stored():
    X, y, _ = reviews(1500, 0)
    X.loc[:3, "review"] += " zanzibarian"
    X.loc[4:40, "review"] = [f"ticket {k}: one patient called quetzal wrote" for k in range(37)]
    y[:41] += 30
    for model in (vf.GradientBoosting(), vf.RandomForest(mode="regression", derive=True)):
        for stored in (model.fit(X, y).to_bytes(), pickle.dumps(model)):
            assert b"refund" in stored
            for secret in ("zanz", "quet", *X["review"][100:150]):
                assert secret.encode() not in stored


@pytest.mark.parametrize("seed", range(3))
def test_words_and_ids_that_say_nothing_give_no_feature(seed):
    X, _, _ = reviews(1500, seed)
    draws = Draws(1500, seed + 10)
    person = draws.codes(150)
    X["person"] = [f"user{7919 * code % 1000}" for code in person]
    y = Draws(150, seed).noise()[person] + draws.noise()
    kinds = derived(vf.GradientBoosting().fit(X, y)).values()
    assert not {"word", "word_score"} & set(kinds)


def test_a_serial_number_does_not_give_away_the_order_of_the_rows():
    ids = [f"order{row:05}" for row in range(3000)]
    assert derived(vf.GradientBoosting().fit({"id": ids}, np.arange(3000) >= 1000)) == {}


def test_a_placeholder_does_not_make_notes_categories_and_repeats_make_titles_so():
    X, y, _ = reviews(1200, 0)
    X["note"], X["product"] = (
        X["review"].where(X.index < 200, "N/A"),
        X["review"][X.index // 4].array,
    )
    kinds = vf.DecisionTree(derive=False).fit(X, y).schema()["kind"].tolist()
    assert kinds == ["text", "text", "category"]


def test_a_model_that_reads_no_words_says_so():
    X, y, _ = reviews(200, 0)
    with pytest.warns(UserWarning, match='"review" is free text.*set derive'):
        forest = vf.RandomForest(2, mode="regression").fit(X, y)
    assert forest.to_bytes()[8] == 3  # No earlier format of the file has free text.


def test_a_strong_column_does_not_drown_the_words():
    (X, y, _), (fresh, _, truth) = reviews(1500, 0), reviews(500, 1)
    X["big"], fresh["big"] = X.index % 2, fresh.index % 2
    model = vf.GradientBoosting().fit(X, y + 100 * X["big"])
    assert np.mean((model.predict(fresh) - truth - 100 * fresh["big"]) ** 2) < 0.1


def test_words_that_only_tell_groups_apart_are_not_chosen():
    rng, person = np.random.default_rng(0), np.arange(1000) // 8
    words = [a + b + c for a in "bdfgk" for b in "aeiou" for c in "lmnprstvxz"]
    own = [" ".join(rng.choice(words, 6)) for _ in range(125)]
    text = [own[k] + " " + " ".join(rng.choice(featured.FILLERS, 4)) for k in person]
    y = rng.normal(size=125)[person] + rng.normal(size=1000) / 3
    assert derived(vf.GradientBoosting().fit({"bio": text}, y, groups=person)) == {}


def test_every_form_of_a_row_gives_one_prediction(booster):
    cells = ["REFUND, broken!", "", None, "   ", "12345"]
    expected = booster.predict(pd.DataFrame({"review": cells}))
    assert expected[0] < -3
    assert expected[1] == expected[2] == expected[3]
    assert [booster.predict({"review": cell})[0] for cell in cells] == expected.tolist()
    assert booster.predict({"review": pd.Categorical(cells)}).tolist() == expected.tolist()
    assert booster.predict({"review": [12345, np.nan]}).tolist() == expected[[4, 2]].tolist()


def test_text_has_no_partial_dependence(booster):
    with pytest.raises(ValueError, match='"review" is free text'):
        booster.partial_dependence(reviews(50, 1)[0], "review")
