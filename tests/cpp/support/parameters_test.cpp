#include "fixtures.hpp"

namespace {

const ParameterTable kTable{
    {"depth", Parameter::limit, 5, at_least(0), ""},
    {"rate", Parameter::number, 0.5, strictly_between(0, 1), ""},
    {"count", Parameter::integer, kNone, between(1, 9), ""},
    {"shape", Parameter::word, "round", one_of({"round", "flat"}), ""},
    {"on", Parameter::flag, false, {}, ""},
    {"factors", Parameter::numbers, kNone, {}, ""},
};

Parameters given(const char* name, Parameter::Default value) {
  return {kTable, record_of({{name, value}})};
}

}  // namespace

TEST_CASE("a parameter that is left out takes its default, and None does not") {
  CHECK(Parameters(kTable, {}).integer("depth") == 5);
  CHECK(Parameters(kTable, {}).word("shape") == "round");
  CHECK_FALSE(Parameters(kTable, {}).has("count"));
  CHECK(given("depth", kNone).integer("depth") == kUnlimited);
  CHECK(given("depth", kInfinity).integer("depth") == kUnlimited);
  CHECK_REFUSES(given("rate", kNone).number("rate"), "but got nothing");
}

TEST_CASE("an unknown name is refused, whatever its value") {
  CHECK_REFUSES(given("dept", 3), "no parameter \"dept\"; the names are depth, rate");
  CHECK_REFUSES(given("dept", kNone), "no parameter \"dept\"");
}

TEST_CASE("a value is checked against its row") {
  CHECK(given("count", 9).integer("count") == 9);
  CHECK_REFUSES(given("count", 10).integer("count"),
                "count must be a whole number from 1 to 9, but got 10");
  CHECK_REFUSES(given("count", 1.5).integer("count"), "a whole number");
  CHECK_REFUSES(given("rate", 1).number("rate"), "above 0 and below 1");
  CHECK_REFUSES(given("rate", kMissing).number("rate"), "rate must be");
  CHECK_REFUSES(given("shape", "oval").word("shape"), "one of \"round\", \"flat\"");
  CHECK_REFUSES(given("on", 2).flag("on"), "true or false");
}

TEST_CASE("numbers by key are put in the order of their items") {
  Record record;
  record.numbers("factors") = {7}, record.texts("factors.keys") = {"b"};
  Parameters parameters(kTable, record);
  CHECK(parameters.per_item("factors", 3, "class", 1, [](const auto&) { return size_t{1}; }) ==
        Numbers{1, 7, 1});
  CHECK_REFUSES(
      parameters.per_item("factors", 3, "class", 1, [](const auto&) { return std::nullopt; }),
      "no such class");
}

TEST_CASE("only the values that were read are stored, in the order of the table") {
  Parameters parameters(kTable, record_of({{"count", 2}, {"rate", 0.1}}));
  parameters.flag("on"), parameters.integer("count"), parameters.integer("depth");
  parameters.discard("count");
  Texts names;
  for (const Record::Entry& entry : parameters.stored().entries) names.push_back(entry.name);
  CHECK(names == Texts{"depth", "on"});
}
