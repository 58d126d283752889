"""Tables in which derived features matter. They are drawn without a library's random numbers."""

import numpy as np
import pandas as pd

from support.generated import uniform

FILLERS = [
    "the",
    "parcel",
    "came",
    "on",
    "time",
    "and",
    "my",
    "order",
    "was",
    "as",
    "shown",
    "with",
    "a",
    "box",
    "in",
    "it",
    "for",
    "us",
]
LEANINGS = {"refund": -2, "broken": -1.5, "отлично": 2, "très": 1, "好吃": 1.5}
JOBS = {"police officer": 2, "bus driver": -1, "librarian": 0, "head nurse": 1}
RANKS = ["i", "ii", "iii", "trainee", "acting", "senior", "north", "south", "east", "west"]


class Draws:
    def __init__(self, rows, seed):
        self.rows, self.stream = rows, 1000 * seed + 100

    def uniform(self):
        self.stream += 1
        return uniform(self.stream, self.rows)

    def noise(self):
        """About normal, with a variance of 1."""
        return 2 * (self.uniform() + self.uniform() + self.uniform() - 1.5)

    def codes(self, count):
        return (self.uniform() * count).astype(int)

    def choice(self, options):
        return np.array(list(options), dtype=object)[self.codes(len(options))]


def reviews(draws):
    """Sentences, and the sum of the leanings of their words."""
    parts, signal = [draws.choice(FILLERS) for _ in range(5)], 0
    for place, (word, leaning) in enumerate(LEANINGS.items()):
        has_it = draws.uniform() < 0.2
        parts.insert(2 * place, np.where(has_it, word, ""))
        signal = signal + leaning * has_it
    return [" ".join(filter(None, words)) for words in zip(*parts, strict=True)], signal


def titles(draws):
    """Short labels, of which a third have lost a letter, and the pay of their jobs."""
    jobs, ranks, places = draws.choice(JOBS), draws.choice(RANKS), draws.codes(27)
    spelled = [job[:k] + job[k + 1 :] for job, k in zip(jobs, places, strict=True)]
    labels = [f"{job}/{rank}" for job, rank in zip(spelled, ranks, strict=True)]
    return labels, np.array([JOBS[job] for job in jobs])


def table(rows=2000, seed=0):
    """X and y, with an effect of the calendar, of words, of a ratio and of a pair of categories."""
    draws = Draws(rows, seed)
    when = pd.Series(pd.to_datetime(1_500_000_000 + draws.codes(10**8), unit="s", utc=True))
    (review, leaning), (title, pay) = reviews(draws), titles(draws)
    income, debt = 1 + 9 * draws.uniform(), 1 + 9 * draws.uniform()
    shop, item = draws.codes(7), draws.codes(6)
    X = pd.DataFrame(
        {
            "when": when,
            "review": review,
            "title": title,
            "debt": debt,
            "income": income,
            "shop": [f"s{code}" for code in shop],
            "item": [f"i{code}" for code in item],
        }
    )
    calendar = 2 * (when.dt.hour >= 17) + 1.5 * (when.dt.day_of_week >= 5)
    pairs = 4 * (debt / income > 0.8) + 1.5 * ((shop * shop + item * (shop + 1)) % 3) + shop / 3
    return X, (calendar + leaning + pay + pairs + item / 3 + draws.noise() / 4).to_numpy()


def derived(model):
    """The model's derived features: the kind of each, by name."""
    features = model.features()
    return dict(features.loc[features["kind"] != "column", ["feature", "kind"]].to_numpy())
