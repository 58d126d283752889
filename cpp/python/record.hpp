// The quick way to read one record for a prediction.
#pragma once

#include "convert.hpp"

namespace vectorforge::python {

struct PlainRecord {
  Numbers cells;                        // as the trees read them, in the model's order
  std::map<size_t, std::string> texts;  // of the columns whose words the model reads
};

// It takes only plain numbers, None, times, free text, and labels that are spelled exactly or are
// clearly unseen. For anything else it returns nothing, and the table reader converts the record,
// or says what is wrong with it.
std::optional<PlainRecord> read_plain_record(const Model& model, const py::dict& record);

}  // namespace vectorforge::python
