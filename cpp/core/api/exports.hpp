// Exporting any model, given its file.
#pragma once

#include "../support/record.hpp"

#include <string_view>

namespace vectorforge {

// For the `target` "sql", which takes the texts `table` and `dialect`, and "c", which takes `name`,
// the answer is `text`. For "program" it is the arrays that export/program.hpp lists.
Record export_model(std::string_view model_file, const std::string& target,
                    const Record& arguments);

}  // namespace vectorforge
