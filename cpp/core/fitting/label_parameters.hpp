// The parameters that depend on the labels: `mode`, `class_weight` and `intervals`.
#pragma once

#include "../data/labels.hpp"
#include "../data/mode.hpp"

namespace vectorforge {

ParameterTable label_parameters(Parameter::Default default_mode);

// Codes y as `mode` says, and multiplies the weights by `class_weight`.
// If the rows are a sample of a larger table, `represented` is that table's number of rows of
// positive weight.
Labels read_labels(std::vector<LabelColumn> columns, size_t rows, Parameters& parameters,
                   std::optional<size_t> represented = std::nullopt);

// The factor for each class that `class_weight` asks for. "balanced" counts the rows of positive
// weight, or all rows if `weights` is empty.
Numbers read_class_weights(const Target& target, const Numbers& weights, Parameters& parameters);

// Multiplies each row's weight by the factor of its class. Empty weights count as all 1.
void apply_class_weights(const Numbers& factors, const std::vector<u32>& class_of,
                         Numbers& weights);

// Refuses weights that are all zero, with an error that names the argument `source`.
void require_positive_weight(const Numbers& weights, const std::string& source);

Parameter intervals_parameter();

// Reads `intervals`, which is stored only if it is on.
bool read_intervals(Parameters& parameters, const Labels& labels);

// Refuses an option that needs one plain number for each row, if the labels are anything else.
void require_plain_numbers(const Labels& labels, const std::string& option);

}  // namespace vectorforge
