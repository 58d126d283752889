#include "core/support/decimal.hpp"

#include <doctest/doctest.h>

#include "core/support/random.hpp"

#include <charconv>

using namespace vectorforge;

TEST_CASE("numbers are written as Python writes them") {
  const std::pair<double, std::string> cases[] = {
      {0.1, "0.1"},
      {-0.0, "-0"},
      {1e15, "1000000000000000"},
      {1e16, "1e+16"},
      {1e-4, "0.0001"},
      {-1.5e-5, "-1.5e-05"},
      {1e23, "1e+23"},
      {5e-324, "5e-324"},
      {0x1p-44, "5.684341886080802e-14"},
      {1. / 3, "0.3333333333333333"},
      {0.1 + 0.2, "0.30000000000000004"},
      {0x1.fffffffffffffp1023, "1.7976931348623157e+308"},
      {-kInfinity, "-inf"}};
  for (const auto& [value, text] : cases) {
    CHECK(format_number(value) == text);
    CHECK(bit_cast<u64>(parse_number(text)) == bit_cast<u64>(value));
  }
  CHECK(format_number(2.5, 1) == "2");
  CHECK(format_number(-99.96, 3) == "-100");
  CHECK(decimal_of(0.1f) == 0.1);
}

TEST_CASE("only a whole decimal number is read") {
  for (const char* text : {"", "-", ".", "e5", "1e", "1e+", "+1", " 1", "1 ", "1,5", "0x10",
                           "1.2.3", "1e400", "1e-400", "nan", "--1"})
    CHECK(std::isnan(parse_number(text)));
  CHECK(parse_number(".5") == 0.5);
  CHECK(parse_number("5.E+1") == 50);
  CHECK(parse_number("0e99999999999999999999") == 0);
  CHECK(parse_number("-Infinity") == -kInfinity);
  CHECK(parse_number("9007199254740993") == 9007199254740992.0);
  CHECK(parse_number("2.4703282292062328e-324") == 5e-324);
  CHECK(parse_number("9007199254740993." + std::string(900, '0') + "1") == 9007199254740994.0);
  // Just above the midpoint of two doubles.
  CHECK(parse_number("9007199254740993.000000000000000000001") == 9007199254740994.0);
}

TEST_CASE(
    "every double reads back from its text, which is the standard library's where it has one") {
  Random random(1);
  size_t wrong = 0;
  for (int k = 0; k < 30'000; ++k) {
    const double value = k < 2098 ? std::ldexp(1, k - 1074)
                         : k % 2  ? bit_cast<double>(random.next() % 0x7ff0000000000000)
                                  : random.fraction();
    wrong += parse_number(format_number(value)) != value;
#ifdef __cpp_lib_to_chars
    char text[64];
    const auto style =
        value >= 1e-4 && value < 1e16 ? std::chars_format::fixed : std::chars_format::scientific;
    wrong += format_number(value) !=
             std::string(text, std::to_chars(text, text + sizeof text, value, style).ptr);
    const std::string longer = std::to_string(random.next()) +
                               std::to_string(random.next() >> k % 64) + "e" +
                               std::to_string(k % 700 - 390);
    double expected = kMissing;
    std::from_chars(longer.data(), longer.data() + longer.size(), expected);
    wrong += expected > 1e-307 && parse_number(longer) != expected;
    const float narrow = k < 277 ? std::ldexp(1.f, k - 149)
                                 : bit_cast<float>(static_cast<u32>(random.below(0x7f800000)));
    const char* end =
        std::to_chars(text, text + sizeof text, narrow, std::chars_format::scientific).ptr;
    wrong += decimal_of(narrow) != parse_number({text, static_cast<size_t>(end - text)});
#endif
  }
  CHECK(wrong == 0);
}
