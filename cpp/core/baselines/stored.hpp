// Storing and checking array models. An array model is any model that is not made of trees, such as
// a scaler, KNN or a linear model. Its whole state is the Record of its file, which the hosts hold
// as named arrays. Matrices are row-major.
#pragma once

#include "../support/record.hpp"

#include <string_view>

namespace vectorforge {

enum class ArrayType {
  standard_scaler,
  min_max_scaler,
  label_encoder,
  one_hot_encoder,
  knn,
  kmeans,
  pca,
  linear,
  ridge,
  logistic,
  softmax,
  column_transformer,
  pipeline
};

const Texts& array_type_names();
ArrayType array_type(const Record& model);
ArrayType array_type(const std::string& name);

// An array of numbers, which must have `size` elements if that is given.
const Numbers& stored_numbers(const Record& model, const char* name);
const Numbers& stored_numbers(const Record& model, const char* name, size_t size);
const Texts& stored_texts(const Record& model, const char* name);

// Packing and unpacking both check every array's shape, so a host can safely index any model that
// loads. Pipelines are in composite.hpp.
std::string pack_arrays(const Record& model);
Record unpack_arrays(std::string_view bytes);

// Throws if the result of a fit could not be packed and unpacked.
void check_fitted_arrays(const Record& model);

}  // namespace vectorforge
