#include "../tree/search/search.hpp"
#include "moments.hpp"

namespace vectorforge {

std::unique_ptr<Splitter> make_squared_error_splitter() {
  return std::make_unique<CriterionSplitter<Moments<true>, Moments<false>>>();
}

}  // namespace vectorforge
