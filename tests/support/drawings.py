"""What a figure shows, and whether it can be read."""

import itertools

import numpy as np

from support.generated import mixed_problem


def awkward_text():
    X, y = mixed_problem("gini", 500)
    X.columns = ["W" * 80, r"from $1 to $\frac{", "two\nlines", "100% <b>Größe</b>"]
    return X, np.array(["$a$", "a class with a rather long name " * 3, "_"])[y]


def boxes_of(ax):
    return [patch for patch in ax.patches if patch.get_edgecolor()[3] > 0]


def texts_of(ax):
    return [text.get_text() for text in ax.texts if text.get_text()]


def assert_legible(ax):
    ax.figure.draw_without_rendering()
    boxes = [box.get_window_extent() for box in boxes_of(ax)]
    texts = [text.get_window_extent().shrunk(1, 0.85) for text in ax.texts if text.get_text()]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert not any(a.fully_overlaps(b) for a, b in itertools.combinations(texts, 2))
    for text in texts:
        assert all(box.count_contains(text.corners()) == 4 for box in boxes if box.overlaps(text))
    assert all(ax.bbox.padded(1).count_contains(each.corners()) == 4 for each in boxes + texts)


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]
