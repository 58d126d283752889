# The programs behind `make demo` and `make test`. Python libraries come from pyproject.toml.
name: vectorforge
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - cxx-compiler
  - make
  - ccache
  - doctest
  - r-base=4.5
  - rpy2
  - r-cpp11
  - r-utf8
  - r-testthat
  - r-lintr
  - r-matrix
  - r-mass
  - r-survival
  - r-rpart
  - r-ranger
  - r-mlbench
  - r-bit64
  - r-tibble
  - r-data.table
  - r-haven
  - r-lubridate
  - r-jsonlite
  - r-parsnip
  - r-workflows
  - r-tune
  - r-partykit
  - r-party
