// The parameter `cost`: what each prediction costs, for each actual class.
#pragma once

#include "../support/parameters.hpp"
#include "target.hpp"

namespace vectorforge {

class ClassCosts {
 public:
  ClassCosts() = default;
  // `listed` is the matrix row by row, in the classes' declared order, as a model stores it. It may
  // be empty.
  ClassCosts(const Numbers& listed, const Classes& classes);

  bool is_given() const { return !matrix_.empty(); }
  // Without a matrix, a wrong class costs 1 and the right one nothing.
  double operator()(size_t actual, size_t predicted) const {
    return is_given() ? matrix_[actual * classes_ + predicted] : actual != predicted;
  }

  // The class of least expected cost, given each class's probability. On a tie it is the first.
  u32 cheapest(const double* probabilities, size_t classes) const;

 private:
  size_t classes_ = 0;
  Numbers matrix_;
};

// Hosts give the matrix row by row. Its keys, if any, label the rows and then the columns.
Parameter cost_parameter();
ClassCosts read_class_costs(Parameters& parameters, const std::vector<Target>& targets);

}  // namespace vectorforge
