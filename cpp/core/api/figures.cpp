#include "figures.hpp"

#include "../explain/drawing/curve_legend.hpp"
#include "../explain/drawing/diagram.hpp"
#include "../explain/drawing/palette.hpp"
#include "../explain/durations.hpp"
#include "../support/parameters.hpp"

namespace vectorforge {

namespace {

const ParameterTable& figure_arguments() {
  static const ParameterTable table{
      {"tree", Parameter::integer, 0, at_least(0), "Which tree, counting from 0."},
      {"max_depth", Parameter::limit, "auto", at_least(0).or_word("auto"),
       "The deepest nodes to show."},
      {"digits", Parameter::integer, kNone, between(1, 17), "The significant digits to show."},
      {"layout", Parameter::word, "auto", one_of(kLayouts), "Where a tree's nodes go."},
      {"font_size", Parameter::number, kNone, between(1, 100), "The size of text, in points."},
      {"colors", Parameter::word, kNone, {}, "Colours, in order or by name."},
      {"labels", Parameter::word, kNone, {}, "New names, by old name."},
      {"time_unit", Parameter::word, kNone, {}, "The unit of survival times."},
      {"room", Parameter::numbers, kNone, {}, "The width and height of a drawing, in ems."},
      {"letters", Parameter::numbers, kNone, {}, "The measured widths of characters."},
      {"widths", Parameter::numbers, kNone, {}, "The measured widths of a drawing's texts."},
      {"names", Parameter::word, kNone, {}, "Columns, classes, outputs or series."},
      {"words", Parameter::word, kNone, {}, "A chart's own words."},
      {"categories", Parameter::word, kNone, {}, "Categories of the first of the names."},
      {"rows", Parameter::word, kNone, {}, "The names of the rows that have curves."},
      {"risks", Parameter::numbers, kNone, {}, "Their predictions."},
      {"leaves", Parameter::numbers, kNone, {}, "Their leaves."},
      {"seconds", Parameter::number, 0, {}, "The longest duration on an axis."},
  };
  return table;
}

std::optional<double> read_font_size(Parameters& arguments) {
  if (!arguments.has("font_size")) return std::nullopt;
  return arguments.number("font_size");
}

Record diagram(const Model& model, Parameters& arguments, const Record& given) {
  const size_t count = model.ensemble.trees.size();
  const size_t tree = arguments.has("tree") ? arguments.integer("tree") : 0;
  if (tree >= count) arguments.reject("tree", "from 0 to " + std::to_string(count - 1));
  std::optional<size_t> max_depth;
  if (!arguments.is_word("max_depth", "auto")) max_depth = arguments.integer("max_depth");
  std::optional<int> digits;
  if (arguments.has("digits")) digits = static_cast<int>(arguments.integer("digits"));
  const std::string layout = arguments.word("layout");
  return lay_out_tree(
      caption_tree(model, tree, max_depth, digits, given), layout,
      {given.numbers_in("room"), given.numbers_in("letters"), given.numbers_in("widths")},
      read_font_size(arguments));
}

Record relabel(const Model& model, const Record& given) {
  const Wording wording(model, given);
  const Texts names = texts_of(given, "names");
  Record answer;
  Texts &own_names = answer.texts("names"), &words = answer.texts("words");
  Texts& categories = answer.texts("categories");
  for (const std::string& name : names) own_names.push_back(wording.name(name, false));
  for (const std::string& word : texts_of(given, "words")) words.push_back(wording.word(word));
  for (const std::string& category : texts_of(given, "categories"))
    categories.push_back(wording.category(names.empty() ? "" : names[0], category, false));
  return answer;
}

}  // namespace

std::optional<Record> answer_for_figure(const Model& model, const std::string& question,
                                        const Record& given) {
  const Texts questions{"diagram", "curve_legend", "labels", "palette", "duration_unit"};
  if (!std::count(questions.begin(), questions.end(), question)) return std::nullopt;
  Parameters arguments(figure_arguments(), given);
  read_font_size(arguments);
  if (question == "diagram") return diagram(model, arguments, given);
  if (question == "curve_legend") return curve_legend(model, given);
  if (question == "labels") return relabel(model, given);
  Record answer;
  if (question == "palette") {
    answer.texts("colour") = series_colours(model, given, texts_of(given, "names"));
  } else {
    // An axis is easier to read if it spans several of its unit.
    const TimeUnit unit = unit_for(arguments.number("seconds") / 3);
    answer.texts("name") = {std::string(unit.name) + "s"},
    answer.numbers("seconds") = {unit.seconds};
  }
  return answer;
}

}  // namespace vectorforge
