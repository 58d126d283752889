"""`python -m benchmarks [--quick] [section ...]` prints each section's tables as Markdown."""

import argparse
import importlib
from pathlib import Path

from threadpoolctl import threadpool_limits

import vectorforge_py as vf

from . import alone
from .timing import THREADS

SECTIONS = [
    "survey",
    "default_model",
    "tree",
    "tree_cases",
    "small_trees",
    "forest",
    "boosting",
    "ranking",
    "switching",
    "additive",
    "scale",
    "growth",
    "raw_tables",
    "outcomes",
    "explanations",
    "exports",
    "other_models",
    "cluster",
    "cluster_boosting",
    "accuracy",
    "reliability",
    "help_pages",
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="use smaller tables")
    parser.add_argument("--alone", action="store_true", help="time vectorforge without its peers")
    parser.add_argument("--save", type=Path, help="with --alone, write the times to this file")
    parser.add_argument("--against", type=Path, help="with --alone, compare with saved times")
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default: all")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()}")
    if arguments.sections if arguments.alone else arguments.save or arguments.against:
        parser.error("--alone takes no sections, and --save and --against need --alone")
    print(f"vectorforge {vf.__version__}, {vf.instruction_set()}, {THREADS} threads")
    if arguments.alone:
        with threadpool_limits(THREADS):
            alone.run(arguments.quick, arguments.save, arguments.against)
        return
    for name in arguments.sections or SECTIONS:
        section = importlib.import_module(f".{name}", __package__)
        with threadpool_limits(THREADS):
            section.run(arguments.quick)


if __name__ == "__main__":
    main()
