// The terms of a formula in a model file.
#pragma once

#include "../data/schema.hpp"
#include "container.hpp"

namespace vectorforge {

void write_terms(const Schema& schema, Record& record);
// Sets the terms of a schema that has its features.
void read_terms(const Record& record, Schema& schema);

// A tree model's file, with the terms that the "terms." arrays of `arrays` describe.
std::string with_terms(std::string_view model_file, const Record& arrays);

}  // namespace vectorforge
