// The questions that the hosts ask in order to plot. inspection.hpp lists them.
#pragma once

#include "../model/model.hpp"

namespace vectorforge {

// Nothing if the question is not one of these.
std::optional<Record> answer_for_figure(const Model& model, const std::string& question,
                                        const Record& arguments);

}  // namespace vectorforge
