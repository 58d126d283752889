#include "outcome.hpp"

#include "../data/survival.hpp"
#include "../tree/statistics.hpp"

namespace vectorforge {

Outcome Outcome::of(const Labels& labels) {
  Outcome outcome;
  outcome.has_offset = !labels.offsets.empty();
  for (const Target& target : labels.targets) {
    if (labels.targets.size() > 1) outcome.targets.push_back({target.name, target.classes});
  }
  outcome.event_times = vectorforge::event_times(labels);
  if (labels.target().is_survival && !outcome.is_survival())
    throw InputError("every time in y is censored; a survival model needs at least one event");
  return outcome;
}

size_t Outcome::joint_width() const {
  size_t width = 0;
  for (const TargetColumn& target : targets) width += std::max<size_t>(1, target.classes.size());
  return width;
}

void Outcome::decide(const double* vector, double* predictions) const {
  for (const TargetColumn& target : targets) {
    const size_t classes = target.classes.size();
    *predictions++ = classes
                         ? static_cast<double>(std::max_element(vector, vector + classes) - vector)
                         : *vector;
    vector += std::max<size_t>(1, classes);
  }
}

bool is_alike(const Outcome& a, const Outcome& b) {
  const auto is_same = [](const TargetColumn& x, const TargetColumn& y) {
    return x.name == y.name && x.classes.texts == y.classes.texts &&
           x.classes.numbers == y.classes.numbers;
  };
  return a.has_offset == b.has_offset && a.is_survival() == b.is_survival() &&
         std::equal(a.targets.begin(), a.targets.end(), b.targets.begin(), b.targets.end(),
                    is_same);
}

Numbers joint_predictions(const FlatTree& tree, const Outcome& outcome) {
  const size_t count = outcome.targets.size();
  Numbers predictions(tree.nodes.size() * count), vector(outcome.joint_width());
  for_each_mean_vector(tree, [&](size_t node, Span<const LeafEntry> entries) {
    for (const LeafEntry& entry : entries) vector[entry.output] = entry.value;
    outcome.decide(vector.data(), &predictions[node * count]);
    for (const LeafEntry& entry : entries) vector[entry.output] = 0;
  });
  return predictions;
}

double joint_loss(const Criterion& criterion, const Labels& labels, size_t row,
                  const double* predictions) {
  double sum = 0;
  for (const Target& target : labels.targets) sum += criterion.loss(target.at(row), *predictions++);
  return sum / static_cast<double>(labels.targets.size());
}

}  // namespace vectorforge
