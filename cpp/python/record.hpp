// The quick way to read one record for a prediction.
#pragma once

#include "convert.hpp"

namespace vectorforge::python {

// The record's cells as the trees read them, in the model's order. It takes only plain numbers,
// None, ISO times and known labels that are spelled exactly. For anything else it returns nothing,
// and the table reader converts the record, or says what is wrong with it.
std::optional<Numbers> read_plain_record(const Schema& schema, const py::dict& record);

}  // namespace vectorforge::python
