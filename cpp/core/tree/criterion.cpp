#include "splitter.hpp"

namespace vectorforge {

std::unique_ptr<Splitter> Criterion::make_joint_splitter() const { return nullptr; }

}  // namespace vectorforge
