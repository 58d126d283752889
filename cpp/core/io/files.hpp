// Writing a file atomically.
#pragma once

#include "../support/basics.hpp"

#include <string_view>

namespace vectorforge {

// Replaces the file in one step, once the new bytes are on disk. A failure is a std::system_error,
// and leaves the old file as it was.
void write_atomically(const std::string& path, std::string_view bytes);

}  // namespace vectorforge
