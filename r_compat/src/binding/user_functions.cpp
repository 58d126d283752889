#include "user_functions.hpp"

namespace vectorforge::r {

// An error or an interrupt in the function becomes an exception, and `guarded` raises it again.
static cpp11::sexp call(SEXP function, const cpp11::sexp& list) {
  return cpp11::unwind_protect([&] {
    const SEXP result = Rf_eval(PROTECT(Rf_lang2(function, list)), R_BaseEnv);
    UNPROTECT(1);
    return result;
  });
}

static cpp11::sexp copy_of(Span<const double> values) {
  const cpp11::sexp copy = cpp11::safe[Rf_allocVector](REALSXP, static_cast<R_xlen_t>(values.size));
  std::copy(values.begin(), values.end(), REAL(copy));
  return copy;
}

UserFunctions to_user_functions(SEXP functions) {
  UserFunctions user;
  if (const SEXP loss = field(functions, "loss"); !Rf_isNull(loss)) {
    user.loss = [loss](auto y, auto raw, const UserFunctions::Receiver& receive) {
      const cpp11::sexp result = call(loss, as_list({"y", "raw"}, {copy_of(y), copy_of(raw)}));
      std::vector<Span<const double>> views;
      for (R_xlen_t k = 0; k < Rf_xlength(result); ++k) {
        const SEXP each = VECTOR_ELT(result, k);
        views.push_back(
            {static_cast<const double*>(cells_of(each)), static_cast<size_t>(Rf_xlength(each))});
      }
      receive(views);
    };
  }
  if (const SEXP metric = field(functions, "metric"); !Rf_isNull(metric))
    user.metric = [metric](const Record& given) { return Rf_asReal(call(metric, as_r(given))); };
  if (const SEXP callback = field(functions, "callback"); !Rf_isNull(callback))
    user.callback = [callback](const Record& state) {
      return Rf_asLogical(call(callback, as_r(state))) == TRUE;
    };
  return user;
}

}  // namespace vectorforge::r
