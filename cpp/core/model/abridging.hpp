// Leaving out of a model the labels that its predictions do not need.
//
// A column of many categories often holds names or addresses, which should not travel with the
// model. In an abridged column, a split lists only its lighter side, since every other label goes
// to the heavier one. The schema keeps the labels that some split lists.
#pragma once

#include "model.hpp"

namespace vectorforge {

// Abridges each column of many categories. No prediction changes, so a column with a fallback keeps
// all of its labels, and any column keeps those that could be taken for another spelling of a
// listed one.
Model abridged(Model model, const Host& host);

// The same model, with the labels that `schema` has for its abridged columns. A column stays as it
// is if `schema` lacks one of its labels.
Model with_labels(Model model, const Schema& schema);

// The same model, with the labels that the table has in those of `columns` that omit any.
Model with_labels_of(const Model& model, const Table& table, const std::vector<u32>& columns);

}  // namespace vectorforge
