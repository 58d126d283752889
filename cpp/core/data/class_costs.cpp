#include "class_costs.hpp"

#include "../support/text.hpp"
#include "class_order.hpp"

#include <numeric>
#include <utility>

namespace vectorforge {

namespace {

// No sum of costs times weights can then overflow.
constexpr double kLargestCost = 1e100;

// For each class in its declared order, the row or column of the given matrix that has its label.
// Other labels are left out, since a sample of the rows may lack a class.
std::vector<size_t> places_of(Span<const std::string> labels, const Classes& classes,
                              const std::string& part) {
  const std::vector<size_t> ranks = declared_ranks(classes);
  std::vector<size_t> places(classes.size(), kUnlimited);
  for (size_t k = 0; k < labels.size; ++k) {
    const std::optional<size_t> found = classes.find(labels[k]);
    if (found && std::exchange(places[ranks[*found]], k) != kUnlimited)
      throw InputError("cost has more than one " + part + " for " + quoted(labels[k]));
  }
  for (size_t k = 0; k < classes.size(); ++k) {
    if (places[ranks[k]] == kUnlimited)
      throw InputError("cost has no " + part + " for the class " + quoted(classes.label(k)));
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
  const size_t side = keys ? keys->size() / 2 : count;
  if (given.size() != side * side) {
    parameters.reject("cost",
                      "labelled by the classes, or have a row and a column for each of the " +
                          counted(count, "class", "classes") + " that occur in y");
  }
  std::vector<size_t> rows(count);
  std::iota(rows.begin(), rows.end(), size_t{0});
  std::vector<size_t> columns = rows;
  if (keys) {
    rows = places_of({keys->data(), side}, classes, "row");
    columns = places_of({keys->data() + side, side}, classes, "column");
  }
  Numbers listed;
  for (const size_t row : rows) {
    for (const size_t column : columns) listed.push_back(given[row * side + column] + 0.0);
  }
  parameters.store("cost", listed);
  return {listed, classes};
}

}  // namespace vectorforge
