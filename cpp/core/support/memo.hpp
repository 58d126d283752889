// A result that an unchanging object computes when it is first asked for, and then keeps.
#pragma once

#include <atomic>
#include <memory>

namespace vectorforge {

// Any number of threads may ask. If several are first, each computes and one result is kept, so
// there is no lock for a forked process to inherit. A copy or a move starts empty.
template <class T>
class Memo {
 public:
  Memo() = default;
  Memo(const Memo&) noexcept {}
  Memo& operator=(const Memo&) noexcept { return delete kept_.exchange(nullptr), *this; }
  ~Memo() { delete kept_.load(); }

  template <class Compute>
  const T& get(Compute compute) const {
    const T* kept = kept_.load();
    if (kept) return *kept;
    auto own = std::make_unique<const T>(compute());
    return kept_.compare_exchange_strong(kept, own.get()) ? *own.release() : *kept;
  }

 private:
  mutable std::atomic<const T*> kept_{nullptr};
};

}  // namespace vectorforge
