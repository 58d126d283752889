// Releasing the GIL and taking it back, in a way that survives the interpreter's exit.
//
// Before version 3.14, Python ends a daemon thread that asks for the GIL during shutdown by
// unwinding its stack. Through C++ frames that aborts the process. The functions here put such a
// thread to sleep until the process ends, as later versions of Python do.
#pragma once

#include <pybind11/pybind11.h>

namespace vectorforge::python {

// Releases the GIL for its lifetime.
class ReleasedGil {
 public:
  ReleasedGil();
  ReleasedGil(const ReleasedGil&) = delete;
  ~ReleasedGil();
};

// Holds the GIL for its lifetime, on a thread that Python called, which may have released it.
class HeldGil {
 public:
  HeldGil();
  HeldGil(const HeldGil&) = delete;
  ~HeldGil();

 private:
  const bool was_released_;
};

// Calls Python code, which may itself release the GIL and take it back.
pybind11::object call_python(pybind11::handle function, const pybind11::tuple& arguments);

template <class Work>
auto without_gil(Work work) {
  const ReleasedGil released;
  return work();
}

}  // namespace vectorforge::python
