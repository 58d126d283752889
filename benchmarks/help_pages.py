"""The examples of rpart's and ranger's help pages, which help_pages.R scores."""

import subprocess
from pathlib import Path


def run(quick: bool) -> None:
    print("\n## The help pages of rpart and ranger\n", flush=True)
    script = Path(__file__).with_suffix(".R")
    subprocess.run(["Rscript", script, "10" if quick else "200"], check=True)
