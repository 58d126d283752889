#include "gil.hpp"

#include <chrono>
#include <thread>
#include <utility>

namespace vectorforge::python {

namespace {

// This thread's state while a ReleasedGil has released the GIL, and otherwise null.
thread_local PyThreadState* released_state = nullptr;

// `call` runs a function of Python's C API. Those throw nothing, so only the end of the thread can
// unwind it.
template <class Call>
auto sleep_if_ended(Call call) {
  try {
    return call();
  } catch (...) {
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

void release() { released_state = PyEval_SaveThread(); }

void acquire() {
  sleep_if_ended([] { PyEval_RestoreThread(std::exchange(released_state, nullptr)); });
}

}  // namespace

ReleasedGil::ReleasedGil() { release(); }

ReleasedGil::~ReleasedGil() { acquire(); }

HeldGil::HeldGil() : was_released_(released_state != nullptr) {
  if (was_released_) acquire();
}

HeldGil::~HeldGil() {
  if (was_released_) release();
}

pybind11::object call_python(pybind11::handle function, const pybind11::tuple& arguments) {
  PyObject* result =
      sleep_if_ended([&] { return PyObject_CallObject(function.ptr(), arguments.ptr()); });
  if (!result) throw pybind11::error_already_set();
  return pybind11::reinterpret_steal<pybind11::object>(result);
}

}  // namespace vectorforge::python
