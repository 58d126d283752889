#include "columns.hpp"

#include "core/data/cells.hpp"
#include "core/data/text_rules.hpp"

#include <unordered_map>

namespace vectorforge::r {

SEXP code_text(SEXP text) {
  return guarded([&] {
    const R_xlen_t rows = Rf_xlength(text);
    const SEXP* cells = static_cast<const SEXP*>(cells_of(text));
    const cpp11::sexp values = cpp11::safe[Rf_allocVector](INTSXP, rows);
    int* codes = INTEGER(values);
    // R keeps one copy of each string, so its address identifies it.
    std::unordered_map<SEXP, int> code_of;
    for (R_xlen_t row = 0; row < rows; ++row) {
      const int next = static_cast<int>(code_of.size()) + 1;
      codes[row] = cells[row] == NA_STRING ? NA_INTEGER
                                           : code_of.try_emplace(cells[row], next).first->second;
    }
    const cpp11::sexp levels =
        cpp11::safe[Rf_allocVector](STRSXP, static_cast<R_xlen_t>(code_of.size()));
    for (const auto& [level, code] : code_of) SET_STRING_ELT(levels, code - 1, level);
    return as_list({"values", "levels"}, {values, levels});
  });
}

SEXP is_ascii(SEXP text) {
  return guarded([&] {
    const auto is_plain = [](SEXP cell) {
      const auto is_wide = [](char byte) { return (byte & 0x80) != 0; };
      return cell != NA_STRING && std::none_of(CHAR(cell), CHAR(cell) + LENGTH(cell), is_wide);
    };
    const SEXP* cells = TYPEOF(text) == STRSXP ? static_cast<const SEXP*>(cells_of(text)) : nullptr;
    return Rf_ScalarLogical(cells && std::all_of(cells, cells + Rf_xlength(text), is_plain));
  });
}

SEXP is_blank(SEXP text) {
  return guarded([&] {
    const Texts cells = to_texts(text);
    const cpp11::sexp answers = cpp11::safe[Rf_allocVector](LGLSXP, Rf_xlength(text));
    std::transform(cells.begin(), cells.end(), LOGICAL(answers),
                   [](const std::string& cell) { return trimmed(cell).empty(); });
    return answers;
  });
}

SEXP text_numbers(SEXP text) {
  return guarded([&] {
    const Texts cells = to_texts(text);
    return as_r(read_cells(cells, Kind::number, format_of_numbers(cells, "y")));
  });
}

SEXP integer64_as_double(SEXP integers) {
  return guarded([&] {
    const R_xlen_t rows = Rf_xlength(integers);
    const double* cells = static_cast<const double*>(cells_of(integers));
    const cpp11::sexp numbers = cpp11::safe[Rf_allocVector](REALSXP, rows);
    std::transform(cells, cells + rows, REAL(numbers), [](const double& cell) {
      const i64 value = bit_cast<i64>(cell);
      return value == std::numeric_limits<i64>::min() ? NA_REAL : static_cast<double>(value);
    });
    return numbers;
  });
}

}  // namespace vectorforge::r
