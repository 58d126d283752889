// Functions that the user wrote in Python or R, and gave to a boosting fit.
#pragma once

#include "record.hpp"

#include <functional>

namespace vectorforge {

// The value of a parameter for which the user gave a function. A model file keeps only this word.
inline constexpr char kFunction[] = "<function>";

// Each is empty unless it was given. They enter the host, so call them through Worker::in_host.
struct UserFunctions {
  // It is given the vectors of numbers that a function returned, which last only for the call.
  // There are none if the result was anything else.
  using Receiver = std::function<void(const std::vector<Span<const double>>&)>;

  std::function<void(Span<const double> y, Span<const double> raw, const Receiver&)> loss;

  // It is given `y` and `prediction`, and returns NaN for anything but one number. For classes, y
  // has positions among the `classes`, as in describe_classes. Two classes have the later one's
  // probability in `prediction`, and more have a run of rows for each.
  std::function<double(const Record&)> metric;

  // It is given the latest row of the history, and returns whether to stop.
  std::function<bool(const Record&)> callback;
};

}  // namespace vectorforge
