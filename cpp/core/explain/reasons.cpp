#include "reasons.hpp"

#include "../data/class_order.hpp"
#include "../model/prediction.hpp"

namespace vectorforge {

// A value that is a smaller share than this of the row's largest is rounding, and not a reason.
static constexpr double kNegligible = 1e-12;

Reasons::Reasons(const Model& model, size_t top)
    : top_(top),
      columns_(model.schema.features.size()),
      outputs_(output_width(model.ensemble, Output::raw, model.ensemble.rounds())),
      sign_(model.is_scorecard() ? -1 : 1) {
  if (!model.ensemble.classifies()) {
    for (size_t k = 0; k < outputs_; ++k) lists_.push_back({k, false});
  } else if (model.ensemble.classes) {
    add_classes(model.classes, 0);
  } else {
    size_t first = 0;
    for (const TargetColumn& target : model.ensemble.outcome.targets)
      add_classes(target.classes, first), first += target.classes.size();
  }
}

void Reasons::add_classes(const Classes& classes, size_t first) {
  const bool is_second = classes.size() == 2 && !first_class_is_positive(classes);
  lists_.push_back({first + is_second, classes.size() > 2});
}

bool Reasons::needs_classes() const {
  return std::any_of(lists_.begin(), lists_.end(),
                     [](const List& list) { return list.is_predicted; });
}

void Reasons::write(Matrix values, Matrix classes, size_t rows, Matrix out) const {
  std::vector<std::pair<double, size_t>> raising;  // minus each value, and its column
  for (size_t row = 0; row < rows; ++row) {
    for (size_t l = 0, place = 0; l < lists_.size(); ++l) {
      const size_t output =
          lists_[l].output + (lists_[l].is_predicted ? static_cast<size_t>(classes(row, l)) : 0);
      // A booster of two classes has one score, which is the positive class's.
      const auto value = [&](size_t j) {
        return sign_ * values(row, outputs_ == 1 ? j : j * outputs_ + output);
      };
      double largest = 0;
      for (size_t j = 0; j < columns_; ++j) largest = std::max(largest, std::fabs(value(j)));
      raising.clear();
      for (size_t j = 0; j < columns_; ++j) {
        if (value(j) > kNegligible * largest) raising.emplace_back(-value(j), j);
      }
      const size_t count = std::min(top_, raising.size());
      std::partial_sort(raising.data(), raising.data() + count, raising.data() + raising.size());
      out(row, place++) = static_cast<double>(output);
      for (size_t i = 0; i < top_; ++i) {
        out(row, place++) = i < count ? static_cast<double>(raising[i].second) : -1;
        out(row, place++) = i < count ? -sign_ * raising[i].first : -1;
      }
    }
  }
}

}  // namespace vectorforge
