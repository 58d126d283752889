#include "class_costs.hpp"

#include "../support/text.hpp"
#include "class_order.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// No sum of costs times weights can then overflow.
constexpr double kLargestCost = 1e100;

// The declared place of the class that each row, or each column, is labelled with.
std::vector<size_t> places_of(const std::string* labels, const Classes& classes,
                              const std::string& part) {
  const std::vector<size_t> ranks = declared_ranks(classes);
  std::vector<size_t> places;
  for (const std::string& label : Span<const std::string>{labels, classes.size()}) {
    const std::optional<size_t> found = classes.find(label);
    if (!found)
      throw InputError("cost has a " + part + " for " + quoted(label) +
                       ", but y has no such class");
    if (std::count(places.begin(), places.end(), ranks[*found]))
      throw InputError("cost has more than one " + part + " for " + quoted(label));
    places.push_back(ranks[*found]);
  }
  return places;
}

}  // namespace

ClassCosts::ClassCosts(const Numbers& listed, const Classes& classes) : classes_(classes.size()) {
  if (listed.empty()) return;
  if (listed.size() != classes_ * classes_) throw InputError("cost does not match the classes");
  const std::vector<size_t> ranks = declared_ranks(classes);
  for (size_t actual = 0; actual < classes_; ++actual) {
    const double* row = &listed[ranks[actual] * classes_];
    for (const size_t rank : ranks) {
      if (!(row[rank] >= 0 && row[rank] <= kLargestCost))
        throw InputError("cost must hold numbers from 0 to " + format_number(kLargestCost));
      if (row[rank] < row[ranks[actual]]) {
        throw InputError("cost makes a wrong prediction of the class " +
                         quoted(classes.label(actual)) + " cheaper than the right one");
      }
      matrix_.push_back(row[rank] + 0.0);
    }
  }
}

// The exports add up the same terms in the same order.
u32 ClassCosts::cheapest(const double* probabilities, size_t classes) const {
  if (!is_given())
    return static_cast<u32>(std::max_element(probabilities, probabilities + classes) -
                            probabilities);
  u32 best = 0;
  double least = kInfinity;
  for (u32 predicted = 0; predicted < classes_; ++predicted) {
    double expected = 0;
    for (size_t actual = 0; actual < classes_; ++actual)
      expected += probabilities[actual] * (*this)(actual, predicted);
    if (expected < least) least = expected, best = predicted;
  }
  return best;
}

Parameter cost_parameter() {
  return {
      "cost", Parameter::numbers, kNone, between(0, kLargestCost),
      "A matrix with a row for each actual class and a column for each predicted one. `predict` "
      "gives the class of least expected cost."};
}

ClassCosts read_class_costs(Parameters& parameters, const std::vector<Target>& targets) {
  if (!parameters.has("cost")) return {};
  if (targets.size() > 1 || !targets[0].is_classification())
    parameters.reject("cost", "left out unless y is one column of classes");
  const Classes& classes = targets[0].classes;
  const size_t count = classes.size();
  const Numbers given = parameters.numbers("cost");
  const Texts* keys = parameters.keys("cost");
  if (given.size() != count * count || (keys && keys->size() != 2 * count)) {
    parameters.reject("cost", "a matrix with a row and a column for each of y's " +
                                  counted(count, "class", "classes"));
  }
  std::vector<size_t> rows(count);
  std::iota(rows.begin(), rows.end(), size_t{0});
  std::vector<size_t> columns = rows;
  if (keys) {
    rows = places_of(keys->data(), classes, "row");
    columns = places_of(keys->data() + count, classes, "column");
  }
  Numbers listed(given.size());
  for (size_t k = 0; k < given.size(); ++k)
    listed[rows[k / count] * count + columns[k % count]] = given[k] + 0.0;
  parameters.store("cost", listed);
  return {listed, classes};
}

}  // namespace vectorforge
