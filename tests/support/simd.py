"""Running a case on one instruction set's kernels."""

import pytest

import vectorforge_py as vf

INSTRUCTION_SETS = ["portable", "avx2", "avx512"]

every_instruction_set = pytest.mark.parametrize("simd", INSTRUCTION_SETS)


def use_kernels(monkeypatch: pytest.MonkeyPatch, simd: str) -> None:
    """Chooses those kernels, or skips the test where the core would fall back on narrower ones."""
    monkeypatch.setenv("VECTORFORGE_SIMD", simd)
    if vf.instruction_set() != simd:
        pytest.skip(f"this processor has no {simd}")
