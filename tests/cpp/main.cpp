// doctest supplies main(), which runs the tests of every file in this folder and below it.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
