#include "system.hpp"

#include <cstdlib>
#include <random>
#include <system_error>
#include <thread>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#endif

namespace vectorforge {

namespace {

[[noreturn]] void fail(int code) { throw std::system_error(code, std::generic_category()); }

std::string temporary_name() {
  return ".vectorforge-" + std::to_string(std::random_device{}()) + ".tmp";
}

}  // namespace

#ifdef _WIN32

namespace {

void check(bool succeeded) {
  if (succeeded) return;
  const DWORD code = GetLastError();
  if (code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND) fail(ENOENT);
  if (code == ERROR_ACCESS_DENIED || code == ERROR_SHARING_VIOLATION) fail(EACCES);
  if (code == ERROR_DISK_FULL || code == ERROR_HANDLE_DISK_FULL) fail(ENOSPC);
  fail(code == ERROR_INVALID_NAME || code == ERROR_NO_UNICODE_TRANSLATION ? EINVAL : EIO);
}

struct File {
  File(const std::wstring& path, DWORD access, DWORD creation,
       SECURITY_ATTRIBUTES* security = nullptr)
      : handle(CreateFileW(path.c_str(), access,
                           FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, security,
                           creation, FILE_ATTRIBUTE_NORMAL, nullptr)) {
    check(handle != INVALID_HANDLE_VALUE);
  }
  File(const File&) = delete;
  ~File() { CloseHandle(handle); }

  const HANDLE handle;
};

// `fill(text, room)` writes a path, and returns its length.
template <class Fill>
std::wstring path_from(Fill fill) {
  std::wstring path(32768, L'\0');  // the longest that Windows has
  const size_t length = static_cast<size_t>(fill(path.data(), 32768));
  check(length > 0);
  return path.substr(0, length);
}

}  // namespace

void replace_file(const std::string& path, std::string_view bytes) {
  const std::wstring given = path_from([&](wchar_t* text, int room) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path.data(),
                               static_cast<int>(path.size()), text, room);
  });
  std::wstring target = path_from([&](wchar_t* text, DWORD room) {
    return GetFullPathNameW(given.c_str(), room, text, nullptr);
  });
  std::vector<u64> permissions(8192);  // room for the longest list of who may use a file
  SECURITY_ATTRIBUTES security{sizeof security, nullptr, FALSE};
  if (const DWORD attributes = GetFileAttributesW(target.c_str());
      attributes != INVALID_FILE_ATTRIBUTES) {
    if (attributes & FILE_ATTRIBUTE_DIRECTORY) fail(EISDIR);
    if (attributes & FILE_ATTRIBUTE_READONLY) fail(EACCES);
    const File old(target, GENERIC_WRITE | READ_CONTROL, OPEN_EXISTING);
    if (attributes & FILE_ATTRIBUTE_REPARSE_POINT)
      target = path_from([&](wchar_t* text, DWORD room) {
        return GetFinalPathNameByHandleW(old.handle, text, room, 0);
      });
    // This fails on a file system that has no permissions.
    DWORD size = static_cast<DWORD>(8 * permissions.size());
    if (GetKernelObjectSecurity(old.handle, DACL_SECURITY_INFORMATION, permissions.data(), size,
                                &size))
      security.lpSecurityDescriptor = permissions.data();
  }

  const std::string name = temporary_name();
  const std::wstring temporary =
      target.substr(0, target.rfind(L'\\') + 1) + std::wstring(name.begin(), name.end());
  try {
    {
      const File file(temporary, GENERIC_WRITE, CREATE_NEW, &security);
      for (DWORD written; !bytes.empty(); bytes.remove_prefix(written))
        check(WriteFile(file.handle, bytes.data(),
                        static_cast<DWORD>(std::min<size_t>(bytes.size(), 1 << 24)), &written,
                        nullptr));
      check(FlushFileBuffers(file.handle));
    }
    check(MoveFileExW(temporary.c_str(), target.c_str(),
                      MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
  } catch (const std::system_error&) {
    DeleteFileW(temporary.c_str());
    throw;
  }
}

size_t allowed_cores() {
  DWORD_PTR own = 0, all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
  return own ? static_cast<size_t>(__builtin_popcountll(own)) : std::thread::hardware_concurrency();
}

// The host may have another C runtime than this code, and each keeps its own copy for getenv.
std::string environment_variable(const char* name) {
  std::string value(GetEnvironmentVariableA(name, nullptr, 0), '\0');
  value.resize(GetEnvironmentVariableA(name, value.data(), static_cast<DWORD>(value.size())));
  return value;
}

#else

namespace {

namespace fs = std::filesystem;

void check(bool succeeded) {
  if (!succeeded) fail(errno);
}

// A file that is open for writing.
class File {
 public:
  File(const fs::path& path, int flags, mode_t mode = 0)
      : descriptor_(open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, mode)) {
    check(descriptor_ >= 0);
  }
  File(const File&) = delete;
  ~File() { close(descriptor_); }

  void write_at(size_t position, std::string_view bytes) {
    while (!bytes.empty()) {
      const ssize_t written =
          pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(position));
      check(written >= 0 || errno == EINTR);
      if (written < 0) continue;
      bytes.remove_prefix(static_cast<size_t>(written));
      position += static_cast<size_t>(written);
    }
  }

  void resize(size_t size) { check(ftruncate(descriptor_, static_cast<off_t>(size)) == 0); }
  void sync() { check(fsync(descriptor_) == 0); }

  // Takes another file's owner, group and mode. Returns false if this user may not give it away.
  bool imitate(const struct stat& other) {
    struct stat own;
    check(fstat(descriptor_, &own) == 0);
    const bool same_owner = own.st_uid == other.st_uid && own.st_gid == other.st_gid;
    if (!same_owner && fchown(descriptor_, other.st_uid, other.st_gid) != 0) return false;
    // This restores what the umask removed. It may fail on a file system that has no modes.
    fchmod(descriptor_, other.st_mode & 07777);
    return true;
  }

 private:
  const int descriptor_;
};

// The file that a chain of symbolic links ends in, whether or not it exists.
fs::path follow_links(fs::path path) {
  constexpr int kMaxLinks = 40;
  for (int links = 0; fs::is_symlink(path); ++links) {
    if (links == kMaxLinks) fail(ELOOP);
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

// A rename needs only the folder's permission, so the file's own must be checked. A file that
// nobody may write is refused for root too.
void check_replaceable(const fs::path& target, const struct stat& old) {
  if (!S_ISREG(old.st_mode)) fail(S_ISDIR(old.st_mode) ? EISDIR : EINVAL);
  if (!(old.st_mode & 0222)) fail(EACCES);
  check(faccessat(AT_FDCWD, target.c_str(), W_OK, AT_EACCESS) == 0);
}

// Makes a rename survive a power cut. Some file systems cannot sync a folder, and the new file is
// already in place, so a failure is not reported.
void sync_folder(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

// Writes a new file and renames it. Returns false, with nothing changed, if the new file cannot
// have the owner of the `old` one.
bool replace(const fs::path& target, const struct stat* old, std::string_view bytes) {
  const fs::path temporary = target.parent_path() / temporary_name();
  File file(temporary, O_CREAT | O_EXCL, old ? old->st_mode & 0700 : 0666);
  try {
    if (old && !file.imitate(*old)) {
      unlink(temporary.c_str());
      return false;
    }
    file.write_at(0, bytes);
    file.sync();
    check(rename(temporary.c_str(), target.c_str()) == 0);
  } catch (const std::system_error&) {
    unlink(temporary.c_str());
    throw;
  }
  sync_folder(target.parent_path());
  return true;
}

// The bytes past the old end are written first, so that a full disk leaves the old contents.
void overwrite(const fs::path& target, size_t old_size, std::string_view bytes) {
  File file(target, 0);
  try {
    file.write_at(old_size, bytes.substr(std::min(old_size, bytes.size())));
    file.sync();
  } catch (const std::system_error&) {
    file.resize(old_size);
    throw;
  }
  file.write_at(0, bytes.substr(0, old_size));
  file.resize(bytes.size());
  file.sync();
}

}  // namespace

void replace_file(const std::string& path, std::string_view bytes) {
  const fs::path target = follow_links(fs::absolute(path));
  struct stat old;
  const bool exists = stat(target.c_str(), &old) == 0;
  exists ? check_replaceable(target, old) : check(errno == ENOENT);
  if (!replace(target, exists ? &old : nullptr, bytes))
    overwrite(target, static_cast<size_t>(old.st_size), bytes);
}

size_t allowed_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return static_cast<size_t>(CPU_COUNT(&allowed));
#endif
  return std::thread::hardware_concurrency();
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

#endif

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

}  // namespace vectorforge
