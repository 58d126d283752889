#include "files.hpp"

#include "../support/system.hpp"

#include <system_error>

namespace vectorforge {

void write_atomically(const std::string& path, std::string_view bytes) {
  if (path.find('\0') != std::string::npos) throw InputError("the path has a NUL character");
  try {
    replace_file(path, bytes);
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot save the model to " + path);
  }
}

}  // namespace vectorforge
