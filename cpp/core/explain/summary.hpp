// The text that printing a model shows.
#pragma once

#include "../model/model.hpp"

namespace vectorforge {

std::string summary(const Model& model);

}  // namespace vectorforge
