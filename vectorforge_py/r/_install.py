"""Finding the R package, and compiling it into the user's cache on first use."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from joblib import cpu_count

import vectorforge_py

from ._session import SetupError, call, read_texts, texts

LIBRARY_VARIABLE = "VECTORFORGE_R_LIBRARY"


def shipped_sources() -> Path:
    """The R package's sources, which an installed vectorforge_py carries."""
    for folder in vectorforge_py.__path__:
        sources = Path(folder, "r_source", "vectorforge")
        if sources.is_dir():
            return sources
    raise SetupError(
        "this vectorforge_py has no R sources. Install it with pip, or set "
        f"{LIBRARY_VARIABLE} to an R library that has the package vectorforge"
    )


def cached_library(sources: Path) -> Path:
    """Where the build of these sources for this R belongs."""
    root, *build = read_texts(call("cache_facts"))
    digest = hashlib.sha256("\0".join(build).encode())
    for path in sorted(path for path in sources.rglob("*") if path.is_file()):
        digest.update(path.relative_to(sources).as_posix().encode() + b"\0")
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return Path(root, digest.hexdigest()[:20])


def _install(work: str) -> subprocess.CompletedProcess[str]:
    """Runs the embedded R's installer in `work`, with the libraries that it sees.

    The arguments are relative and plain, because R hands them to a shell of its own.
    """
    settings = {"MAKEFLAGS": f"-j{cpu_count()}"} | os.environ
    settings["R_LIBS"] = os.pathsep.join(read_texts(call(".libPaths")))
    program = Path(read_texts(call("R.home", texts(["bin"])))[0], "R")
    return subprocess.run(
        [program, "CMD", "INSTALL", "--library=library", "vectorforge"],
        cwd=work,
        env=settings,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )


def _require_packages() -> None:
    for name in ("cpp11", "utf8"):
        if not call("has_package", texts([name]))[0]:
            raise SetupError(
                f"installing the R package needs the R package {name}, which is not installed. Run "
                f'`install.packages("{name}")` in R, `apt-get install r-cran-{name}` or '
                f"`conda install -c conda-forge r-{name}`"
            )


def compile_into(library: Path, sources: Path) -> None:
    """Builds in a temporary folder and renames it, so no other process sees a partial build."""
    _require_packages()
    print(f"vectorforge: compiling the R package into {library} (only once)", file=sys.stderr)
    library.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="building-", dir=library.parent) as work:
        copy = shutil.copytree(sources, Path(work, "vectorforge"), copy_function=shutil.copyfile)
        for folder, _, _ in os.walk(copy):  # the installed sources may be read-only
            os.chmod(folder, 0o755)
        staged = Path(work, "library")
        staged.mkdir()
        result = _install(work)
        if result.returncode:
            raise SetupError(
                "the R package did not compile. It needs a C++17 compiler and make: Rtools on "
                "Windows, `xcode-select --install`, `apt-get install r-base-dev` or `conda install "
                f"-c conda-forge cxx-compiler make`. R printed:\n{result.stdout[-4000:]}"
            )
        try:
            staged.rename(library)
        except OSError:
            if not (library / "vectorforge").is_dir():  # else another process finished first
                raise


@cache
def attach_package() -> Path:
    """Attaches the R package to the embedded R, and returns the library that it is in."""
    if chosen := os.environ.get(LIBRARY_VARIABLE):
        library = Path(chosen)
        if not (library / "vectorforge").is_dir():
            raise SetupError(f"{LIBRARY_VARIABLE} is {chosen}, which has no package vectorforge")
    else:
        sources = shipped_sources()
        library = cached_library(sources)
        if not (library / "vectorforge").is_dir():
            compile_into(library, sources)
    call("attach_package", texts([str(library)]))
    return library
