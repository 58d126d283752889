#include "core/data/spelling.hpp"

#include <doctest/doctest.h>

using namespace vectorforge;

TEST_CASE("a whole number is spelled with all of its digits") {
  CHECK(spell_number(7) == "7");
  CHECK(spell_number(-0.0) == "0");
  CHECK(spell_number(-1e5) == "-100000");
  CHECK(spell_number(0x1p70) == "1180591620717411303424");
  CHECK(spell_number(-std::numeric_limits<double>::max()).size() == 310);
}

TEST_CASE("any other number has the fewest digits that read back") {
  CHECK(spell_number(0.1) == "0.1");
  CHECK(spell_number(0.1 + 0.2) == "0.30000000000000004");
  CHECK(spell_number(1e-4) == "0.0001");
  CHECK(spell_number(-1e-5) == "-1e-05");
  CHECK(spell_number(-kInfinity) == "-inf");
}

TEST_CASE("a time is spelled as Python's datetime spells it, and midnight UTC as its date") {
  constexpr double kLeapDay = 951'782'400;
  CHECK(spell_time(kLeapDay) == "2000-02-29");
  CHECK(spell_time(kLeapDay, 0, 3600) == "2000-02-29 00:00:00+01:00");
  CHECK(spell_time(kLeapDay, 0, 0) == "2000-02-29");
  CHECK(spell_time(kLeapDay + 3723) == "2000-02-29 01:02:03");
  CHECK(spell_time(kLeapDay + 0.25) == "2000-02-29 00:00:00.250000");
  CHECK(spell_time(kLeapDay + 1, 5) == "2000-02-29 00:00:01.000000005");
  CHECK(spell_time(kLeapDay + 60, 0, 0) == "2000-02-29 00:01:00+00:00");
  CHECK(spell_time(kLeapDay + 60, 0, -12'600) == "2000-02-29 00:01:00-03:30");
  CHECK(spell_time(kLeapDay + 60, 0, 1172) == "2000-02-29 00:01:00+00:19:32");
  CHECK(spell_time(-0.5) == "1969-12-31 23:59:59.500000");
  CHECK(spell_time(86'400 - 1e-7) == "1970-01-02");
}

TEST_CASE("spell_labels spells a vector, and a missing value is the empty text") {
  Record labels;
  labels.numbers("values") = {1, 0, kMissing};
  CHECK(spell_labels("number", labels) == Texts{"1", "0", ""});
  CHECK(spell_labels("boolean", labels) == Texts{"TRUE", "FALSE", ""});
  CHECK(spell_labels("time", labels) == Texts{"1970-01-01 00:00:01", "1970-01-01", ""});
  CHECK_THROWS_AS(spell_labels("colour", labels), InputError);
}
