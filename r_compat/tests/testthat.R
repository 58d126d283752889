library(testthat)
library(vectorforge)

test_check("vectorforge")
