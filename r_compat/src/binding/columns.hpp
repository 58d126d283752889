// Entry points for text and integers that the core cannot read in place.
#pragma once

#include "convert.hpp"

namespace vectorforge::r {

// A character vector as `levels`, in first-seen order, and `values`, their positions from 1.
// One text in two encodings is two levels; the core merges equal labels.
SEXP code_text(SEXP text);

// Whether a character vector is all ASCII, with no NA. Such text needs no conversion.
SEXP is_ascii(SEXP text);

// Whether each text is empty or all spaces, by the core's rule.
SEXP is_blank(SEXP text);

// The number in each cell of a y of text, or NaN if it has none.
SEXP text_numbers(SEXP text);

// A bit64::integer64 vector as the nearest doubles, whether or not bit64 is loaded.
SEXP integer64_as_double(SEXP integers);

}  // namespace vectorforge::r
