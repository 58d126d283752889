// A tree model as the named arrays of a model file.
#pragma once

#include "../model/model.hpp"
#include "container.hpp"

namespace vectorforge {

// Given a `packer`, it moves the arrays there in pieces as they grow, and returns only the rest.
Record to_record(const Model& model, Packer* packer = nullptr);

// The same bytes as pack(to_record(model)), in far less memory.
std::string pack_model(const Model& model);

// Checks every length and index, so a model that loads is safe to use.
Model from_record(const Record& record);

// Returns a new model, or throws if `from_record` would refuse it. The results of fitting, pruning
// and joining all pass through here. The trees are not serialised.
Model loadable(Model model);

// The names of the arrays start with `prefix`.
void write_trees(const Ensemble& ensemble, const std::string& prefix, Record& record,
                 Packer* packer);
// Adds the trees to an ensemble that has its combination, criterion and classes. The schema
// describes the features.
void read_trees(const Record& record, const std::string& prefix, const Schema& schema,
                Ensemble& ensemble);

// What predict_quantiles and predict_interval need. The trees must be read first.
void write_uncertainty(const Ensemble& ensemble, Record& record, Packer* packer);
void read_uncertainty(const Record& record, const Schema& schema, Ensemble& ensemble);

// Nothing is written for one column of y without an offset.
void write_outcome(const Outcome& outcome, Record& record);
Outcome read_outcome(const Record& record, size_t classes);

// Which of the arrays a file has says how its trees are combined. Reading gives an ensemble with
// its combination, classes and outcome, and checks that they suit each other and that many trees.
void write_combination(const Combination& combination, Record& record);
Ensemble read_combination(const Record& record, const Classes& classes, size_t trees);

// The schema and the classes, which every kind of model stores in the same way.
void write_schema(const Schema& schema, Record& record);
Schema read_schema(const Record& record);
void write_classes(const Classes& classes, Record& record);
Classes read_classes(const Record& record);

}  // namespace vectorforge
