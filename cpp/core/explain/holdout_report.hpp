// What printing a model says about the rows that its fit held out.
#pragma once

#include "../model/model.hpp"

namespace vectorforge {

// Lines that give the error on those rows with its measure, how they were chosen, and which columns
// have a fallback. There are none if there is nothing to say.
Texts holdout_report(const Model& model);

}  // namespace vectorforge
