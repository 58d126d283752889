// All that differs from one operating system to another.
#pragma once

#include "basics.hpp"

#include <string_view>

namespace vectorforge {

// Does what write_atomically describes. The path is in the system's encoding, which for Windows is
// UTF-8. A failure is a std::system_error with a code of errno.
void replace_file(const std::string& path, std::string_view bytes);

// The cores that the process may be scheduled on.
size_t allowed_cores();

// Asks for huge pages behind this memory, where the system grants them on request.
void prefer_huge_pages(void* memory, size_t bytes);

// Empty if it is not set.
std::string environment_variable(const char* name);

}  // namespace vectorforge
