// Conversions between R's values and the core's. Whatever is passed by address must outlive the
// call. None of these functions calls longjmp: an R error or an interrupt becomes a C++ exception.
#pragma once

#include "core/api/fit.hpp"
#include "core/support/matrix.hpp"

#include <cpp11/protect.hpp>
#include <cpp11/sexp.hpp>
#include <string_view>

namespace vectorforge::r {

// Runs the body of an entry point, and raises its failure in R once every C++ object is gone.
template <class Body>
SEXP guarded(Body body) {
  SEXP pending_jump = nullptr;
  char message[4096] = "";
  try {
    return body();
  } catch (const cpp11::unwind_exception& jump) {
    pending_jump = jump.token;
  } catch (const std::bad_alloc&) {
    std::strcpy(message, "vectorforge ran out of memory");
  } catch (const std::exception& failure) {
    std::strncpy(message, failure.what(), sizeof message - 1);
  }
  if (pending_jump) R_ContinueUnwind(pending_jump);
  Rf_errorcall(R_NilValue, "%s", Rf_translateChar(PROTECT(Rf_mkCharCE(message, CE_UTF8))));
}

// The element of that name in a list, or NULL.
SEXP field(SEXP list, std::string_view name);

// A pointer to a vector's data, without a copy. An ALTREP vector, such as 1:n, is expanded first.
const void* cells_of(SEXP vector);

// Text is passed on byte for byte; as_utf8() in R/data_text.R has converted it. NA is empty.
Texts to_texts(SEXP texts);
std::string to_text(SEXP text);
std::string_view to_bytes(SEXP raw);

// From a list that as_record() made. NULL becomes kNone.
Record to_record(SEXP values);

// From a list that read_table() made.
Table to_table(SEXP table);

// From a list that read_examples() made.
Examples to_examples(SEXP examples);

// Ctrl-C cancels the call. With `shows_progress`, a long one draws a bar on the console.
Runtime make_runtime(SEXP n_jobs, bool shows_progress = false);

cpp11::sexp as_r(const Numbers& numbers);
cpp11::sexp as_r(const Texts& texts);
cpp11::sexp as_r(const Record& record);
cpp11::sexp as_raw(std::string_view bytes);
cpp11::sexp as_list(const Texts& names, const std::vector<cpp11::sexp>& values);

// Converts 0-based positions to R's 1-based ones.
template <class Index>
cpp11::sexp as_positions(const std::vector<Index>& indices) {
  Numbers positions(indices.begin(), indices.end());
  for (double& position : positions) ++position;
  return as_r(positions);
}

// A matrix of doubles, and the core's view of it.
std::pair<cpp11::sexp, Matrix> make_matrix(size_t rows, size_t columns);

}  // namespace vectorforge::r
