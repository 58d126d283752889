// The entry points, which R calls as core_<name>.
#include "binding/arrays.hpp"
#include "binding/columns.hpp"
#include "binding/convert.hpp"
#include "binding/dense.hpp"
#include "binding/fitted.hpp"
#include "binding/metrics.hpp"
#include "binding/user_functions.hpp"
#include "core/additive/scorecard.hpp"
#include "core/api/exports.hpp"
#include "core/api/foreign_names.hpp"
#include "core/api/inspection.hpp"
#include "core/api/query.hpp"
#include "core/explain/dependence.hpp"
#include "core/explain/permutation.hpp"
#include "core/importing/import.hpp"
#include "core/io/files.hpp"
#include "core/io/storage.hpp"
#include "core/io/term_storage.hpp"
#include "core/learners/single_tree.hpp"
#include "core/support/cores.hpp"

#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

namespace vectorforge::r {

namespace {

SEXP fit(SEXP type, SEXP parameters, SEXP training, SEXP validation, SEXP earlier, SEXP n_jobs,
         SEXP shows_progress, SEXP functions) {
  return guarded([&] {
    FitRequest request{to_text(type), to_record(parameters), to_examples(training)};
    if (!Rf_isNull(validation)) request.extras.validation = to_examples(validation);
    if (!Rf_isNull(earlier)) request.extras.earlier = &model_of(earlier);
    Runtime runtime = make_runtime(n_jobs, Rf_asLogical(shows_progress) == TRUE);
    runtime.user = to_user_functions(functions);
    Fit result = fit_model(std::move(request), runtime);
    return as_list({"core", "example_rows"},
                   {make_core(std::move(result.model)), as_positions(result.example_rows)});
  });
}

SEXP load(SEXP bytes) {
  return guarded([&] { return load_core(bytes); });
}

SEXP imported(SEXP arrays) {
  return guarded([&] { return as_raw(pack_model(import_model(to_record(arrays)))); });
}

SEXP argument_message(SEXP callee, SEXP name, SEXP known, SEXP others) {
  return guarded([&] {
    return as_r(
        Texts{unknown_argument(to_text(callee), to_text(name), to_texts(known), to_texts(others))});
  });
}

SEXP query_against(SEXP core, SEXP name, SEXP table, SEXP background, SEXP n_jobs, SEXP arguments) {
  return guarded([&] {
    Query call(model_of(core), to_text(name), to_record(arguments), to_table(table));
    if (!Rf_isNull(background)) call.set_background(to_table(background));
    const Runtime runtime = make_runtime(n_jobs);
    const auto result = make_matrix(call.rows(), call.width());
    call.run(runtime, result.second);
    return result.first;
  });
}

SEXP query(SEXP core, SEXP name, SEXP table, SEXP n_jobs, SEXP arguments) {
  return query_against(core, name, table, R_NilValue, n_jobs, arguments);
}

SEXP ask(SEXP core, SEXP question, SEXP arguments) {
  return guarded(
      [&] { return as_r(inspect(model_of(core), to_text(question), to_record(arguments))); });
}

SEXP dependence(SEXP core, SEXP table, SEXP n_jobs, SEXP arguments) {
  return guarded([&] {
    return as_r(partial_dependence(model_of(core), to_table(table), to_record(arguments),
                                   make_runtime(n_jobs)));
  });
}

SEXP permute(SEXP core, SEXP examples, SEXP n_jobs, SEXP arguments) {
  return guarded([&] {
    return as_r(permute_rows(model_of(core), to_examples(examples), to_record(arguments),
                             make_runtime(n_jobs)));
  });
}

// R keeps the value of a weak reference for as long as its key, but does not serialise it.
SEXP weak_reference(SEXP key, SEXP value) { return R_MakeWeakRef(key, value, R_NilValue, FALSE); }

SEXP weak_value(SEXP reference) { return R_WeakRefValue(reference); }

SEXP locate(SEXP core, SEXP names, SEXP count) {
  return guarded([&] {
    const size_t width = static_cast<size_t>(Rf_asReal(count));
    return as_positions(model_of(core).schema.locate(to_texts(names), width));
  });
}

SEXP locate_beside(SEXP wanted, SEXP width, SEXP names, SEXP count) {
  return guarded([&] {
    return as_positions(locate_like(to_texts(wanted), static_cast<size_t>(Rf_asReal(width)),
                                    to_texts(names), static_cast<size_t>(Rf_asReal(count))));
  });
}

SEXP prune(SEXP core, SEXP arguments) {
  return guarded(
      [&] { return make_core(loadable(prune_model(model_of(core), to_record(arguments)))); });
}

SEXP scorecard(SEXP core, SEXP arguments) {
  return guarded(
      [&] { return make_core(loadable(make_scorecard(model_of(core), to_record(arguments)))); });
}

SEXP type_in(SEXP bytes) {
  return guarded([&] { return as_r(Texts{stored_type(to_bytes(bytes))}); });
}

SEXP metadata_in(SEXP bytes) {
  return guarded([&] { return as_r(stored_metadata(to_bytes(bytes))); });
}

SEXP add_metadata(SEXP bytes, SEXP keys, SEXP values) {
  return guarded(
      [&] { return as_raw(with_metadata(to_bytes(bytes), to_texts(keys), to_texts(values))); });
}

SEXP add_terms(SEXP bytes, SEXP arrays) {
  return guarded([&] { return as_raw(with_terms(to_bytes(bytes), to_record(arrays))); });
}

SEXP exported(SEXP bytes, SEXP target, SEXP arguments) {
  return guarded(
      [&] { return as_r(export_model(to_bytes(bytes), to_text(target), to_record(arguments))); });
}

SEXP write_file(SEXP path, SEXP bytes) {
  return guarded([&] {
    write_atomically(to_text(path), to_bytes(bytes));
    return R_NilValue;
  });
}

template <class... Arguments>
R_CallMethodDef entry(const char* name, SEXP (*function)(Arguments...)) {
  // By way of void (*)(), which is the one function type that casts to any other without a warning.
  return {name, reinterpret_cast<DL_FUNC>(reinterpret_cast<void (*)()>(function)),
          sizeof...(Arguments)};
}

}  // namespace

extern "C" attribute_visible void R_init_vectorforge(DllInfo* library) {
  static const R_CallMethodDef entries[] = {
      entry("fit", fit),
      entry("load", load),
      entry("import_model", imported),
      entry("unknown_argument", argument_message),
      entry("query", query),
      entry("query_against", query_against),
      entry("inspect", ask),
      entry("partial_dependence", dependence),
      entry("permute_rows", permute),
      entry("weak_reference", weak_reference),
      entry("weak_value", weak_value),
      entry("locate", locate),
      entry("locate_like", locate_beside),
      entry("prune", prune),
      entry("scorecard", scorecard),
      entry("stored_type", type_in),
      entry("stored_metadata", metadata_in),
      entry("with_metadata", add_metadata),
      entry("with_terms", add_terms),
      entry("export_model", exported),
      entry("write_atomically", write_file),
      entry("code_text", code_text),
      entry("is_ascii", is_ascii),
      entry("is_blank", is_blank),
      entry("text_numbers", text_numbers),
      entry("integer64_as_double", integer64_as_double),
      entry("arrays_fit", arrays_fit),
      entry("arrays_query", arrays_query),
      entry("arrays_check", arrays_check),
      entry("arrays_pack", arrays_pack),
      entry("arrays_unpack", arrays_unpack),
      entry("pack_composite", composite_pack),
      entry("unpack_composite", composite_unpack),
      entry("finish_linear_fit", linear_finish),
      entry("best_k", best_k),
      entry("row_split", row_split),
      entry("varying", varying),
      entry("fit_least_squares", least_squares_fit),
      entry("fit_logistic", logistic_fit),
      entry("compute_metric", metric),
      entry("confusion_stats", confusion_scores),
      entry("spell_labels", label_texts),
      {nullptr, nullptr, 0},
  };
  usable_cores();  // The limits on threads are read as the package is loaded.
  register_lazy_bytes(library);
  R_registerRoutines(library, nullptr, entries, nullptr, nullptr);
  R_useDynamicSymbols(library, FALSE);
  R_forceSymbols(library, TRUE);
}

}  // namespace vectorforge::r
