// The formats of a schema's numbers and dates in the model file.
#pragma once

#include "../data/schema.hpp"

namespace vectorforge {

void write_formats(const Schema& schema, Record& record);

// The schema must have its features already.
void read_formats(const Record& record, Schema& schema);

}  // namespace vectorforge
