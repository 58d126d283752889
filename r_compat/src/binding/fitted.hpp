// How R holds a fitted tree model: a list of its file's `bytes`, and a `cache`, which is an
// external pointer to the unpacked model. Each is made from the other when it is first needed. A
// pointer comes back empty from readRDS, and a fit leaves the bytes unwritten.
#pragma once

#include "convert.hpp"
#include "core/model/model.hpp"

#include <R_ext/Rdynload.h>

namespace vectorforge::r {

cpp11::sexp make_core(Model model);
cpp11::sexp load_core(SEXP bytes);
const Model& model_of(SEXP core);

// Called once, as the package is loaded.
void register_lazy_bytes(DllInfo* library);

}  // namespace vectorforge::r
