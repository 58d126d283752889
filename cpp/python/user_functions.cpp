#include "user_functions.hpp"

#include "gil.hpp"

namespace vectorforge::python {

// A copy, since the function may keep it or change it.
static py::array_t<double> copy_of(Span<const double> values) {
  return py::array_t<double>(py::ssize_t_cast(values.size), values.data);
}

static py::object call_with(py::handle functions, const char* name, const Record& arguments) {
  return call_python(functions.attr(name), py::make_tuple(to_dict(arguments)));
}

UserFunctions to_user_functions(py::handle functions) {
  UserFunctions user;
  if (!functions.attr("loss").is_none()) {
    user.loss = [functions](auto y, auto raw, const UserFunctions::Receiver& receive) {
      const HeldGil gil;
      const py::list arrays =
          call_python(functions.attr("derivatives"), py::make_tuple(copy_of(y), copy_of(raw)));
      std::vector<Span<const double>> views;
      for (const py::handle each : arrays) {
        const auto array = py::reinterpret_borrow<py::array_t<double>>(each);
        views.push_back({array.data(), static_cast<size_t>(array.size())});
      }
      receive(views);
    };
  }
  if (!functions.attr("metric").is_none()) {
    user.metric = [functions](const Record& arguments) {
      const HeldGil gil;
      return call_with(functions, "measure", arguments).cast<double>();
    };
  }
  if (py::len(functions.attr("callbacks"))) {
    user.callback = [functions](const Record& state) {
      const HeldGil gil;
      return call_with(functions, "call_back", state).cast<bool>();
    };
  }
  return user;
}

}  // namespace vectorforge::python
