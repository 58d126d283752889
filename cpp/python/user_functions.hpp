// The user's Python functions, as the core calls them.
#pragma once

#include "convert.hpp"

namespace vectorforge::python {

// From a vectorforge_py.trees._user_functions.UserFunctions, which must outlive the result.
UserFunctions to_user_functions(py::handle functions);

}  // namespace vectorforge::python
