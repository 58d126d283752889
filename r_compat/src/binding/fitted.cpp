#include "fitted.hpp"

#include "core/io/storage.hpp"

#include <R_ext/Altrep.h>

#include <memory>

namespace vectorforge::r {

namespace {

// An ALTREP raw vector. Its first datum is the cache, and its second the bytes once they exist. R
// serialises and copies it as an ordinary raw vector.
R_altrep_class_t lazy_bytes;

Model* cached_model(SEXP cache) { return static_cast<Model*>(R_ExternalPtrAddr(cache)); }

void empty_cache(SEXP cache) {
  delete cached_model(cache);
  R_ClearExternalPtr(cache);
}

// The model is not freed as R exits, since another finalizer may yet save it.
void fill_cache(SEXP cache, Model model) {
  auto owned = std::make_unique<Model>(std::move(model));
  cpp11::safe[R_RegisterCFinalizerEx](cache, empty_cache, FALSE);
  R_SetExternalPtrAddr(cache, owned.release());
}

cpp11::sexp make_cache(Model model) {
  const cpp11::sexp cache = cpp11::safe[R_MakeExternalPtr](nullptr, R_NilValue, R_NilValue);
  fill_cache(cache, std::move(model));
  return cache;
}

SEXP written(SEXP bytes) {
  if (!Rf_isNull(R_altrep_data2(bytes))) return R_altrep_data2(bytes);
  return guarded([&] {
    R_set_altrep_data2(bytes, as_raw(pack_model(*cached_model(R_altrep_data1(bytes)))));
    return R_altrep_data2(bytes);
  });
}

}  // namespace

cpp11::sexp make_core(Model model) {
  const cpp11::sexp cache = make_cache(std::move(model));
  const cpp11::sexp bytes = cpp11::safe[R_new_altrep](lazy_bytes, cache, R_NilValue);
  return as_list({"bytes", "cache"}, {bytes, cache});
}

cpp11::sexp load_core(SEXP bytes) {
  return as_list({"bytes", "cache"}, {bytes, make_cache(from_record(unpack(to_bytes(bytes))))});
}

const Model& model_of(SEXP core) {
  const SEXP cache = field(core, "cache");
  if (TYPEOF(cache) != EXTPTRSXP) throw InputError("this is not a fitted model");
  if (!cached_model(cache)) fill_cache(cache, from_record(unpack(to_bytes(field(core, "bytes")))));
  return *cached_model(cache);
}

void register_lazy_bytes(DllInfo* library) {
  lazy_bytes = R_make_altraw_class("lazy_bytes", "vectorforge", library);
  R_set_altrep_Length_method(lazy_bytes, [](SEXP bytes) { return Rf_xlength(written(bytes)); });
  R_set_altvec_Dataptr_method(lazy_bytes,
                              [](SEXP bytes, Rboolean) -> void* { return RAW(written(bytes)); });
}

}  // namespace vectorforge::r
