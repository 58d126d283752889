// The user's R functions, as the core calls them.
#pragma once

#include "convert.hpp"

namespace vectorforge::r {

// From a list that user_functions() made, which must outlive the result.
UserFunctions to_user_functions(SEXP functions);

}  // namespace vectorforge::r
