"""`python -m benchmarks [--quick] [section ...]` prints each section's tables as Markdown."""

import argparse
import importlib

from threadpoolctl import threadpool_limits

import vectorforge_py as vf

from .timing import THREADS

SECTIONS = ["tree", "tree_cases", "forest", "boosting", "explanations", "other_models", "cluster"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="small tables, which miss the bars")
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default: all")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()}")
    print(f"vectorforge {vf.__version__}, {vf.instruction_set()}, {THREADS} threads")
    for name in arguments.sections or SECTIONS:
        section = importlib.import_module(f".{name}", __package__)
        with threadpool_limits(THREADS):
            section.run(arguments.quick)


if __name__ == "__main__":
    main()
