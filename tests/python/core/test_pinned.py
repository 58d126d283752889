"""Refitted models and their predictions have the pinned hashes."""

import pytest
from support.pinned import CASES, PYTHON_CASES, hashes, pinned

ALL = CASES | PYTHON_CASES


def test_every_pin_has_a_case_and_a_model_of_its_own():
    assert list(pinned()) == list(ALL)
    assert len({line.split()[0] for line in pinned().values()}) == len(ALL)


@pytest.mark.parametrize("name", ALL)
def test_python_gives_the_pinned_hashes(name):
    assert hashes(ALL[name]) == pinned()[name]
