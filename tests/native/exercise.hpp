#pragma once

#include "core/model/model.hpp"
#include "core/support/thread_pool.hpp"

namespace vectorforge::testing {

// Predicts, explains, prints, prunes and stores a model, on a few made-up rows. A question that
// does not suit the model may be refused, but nothing may crash, and what is stored must load
// again.
void exercise(const Model& model, const Runtime& runtime, size_t rows);

// The same for any other kind of model.
void exercise_arrays(const Record& model);

// The same for exporting any model file that loads, or that is a pipeline.
void exercise_exports(std::string_view file);

}  // namespace vectorforge::testing
