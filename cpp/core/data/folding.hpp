// Comparing labels whatever their case, surrounding space and Unicode composition.
#pragma once

#include "table.hpp"

namespace vectorforge {

// A key for each label. Labels that differ only in those three ways have the same key.
Texts folded(const Texts& labels, const Host& host);

// Two of the distinct `labels` that have the same key, if there are any.
std::optional<std::pair<std::string, std::string>> find_twin_labels(const Texts& labels,
                                                                    const Host& host);

}  // namespace vectorforge
