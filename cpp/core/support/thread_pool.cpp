#include "thread_pool.hpp"

#include "text.hpp"

namespace vectorforge {

namespace {

constexpr size_t kWorkPerThread = 40'000;
constexpr auto kPollInterval = std::chrono::milliseconds(50);
constexpr auto kQuietTime = std::chrono::seconds(2);
// An idle thread spins this long before it sleeps, because waking it takes longer than most gaps
// between two pieces of work.
constexpr auto kSpinTime = std::chrono::microseconds(500);

// Unwinds a worker after another thread has failed.
struct Stopped {};

}  // namespace

struct ThreadPool::Loop {
  const Body& body;
  const size_t count;
  std::atomic<size_t> next{0};
  size_t helpers = 0;
};

// What another thread has asked the calling thread to do in the host.
struct ThreadPool::Errand {
  const std::function<void(const UserFunctions&)>& action;
  bool is_done = false;
};

void Worker::in_host(const std::function<void(const UserFunctions&)>& action) {
  if (index == 0) return action(pool.runtime_.user);
  ThreadPool::Errand errand{action};
  ThreadPool::Lock lock(pool.mutex_);
  pool.errands_.push_back(&errand), pool.has_errands_ = true;
  pool.announce();
  while (!errand.is_done) pool.wait(*this, lock);
  lock.unlock();
  pool.throw_if_failed(*this);
}

void Worker::check() {
  unchecked_ = 0;
  if (index == 0) pool.poll();
  pool.throw_if_failed(*this);
}

ThreadPool::ThreadPool(const Runtime& runtime, size_t work)
    : runtime_(runtime), start_(std::chrono::steady_clock::now()), last_poll_(start_) {
  const size_t count = std::max<size_t>(1, std::min(runtime.threads, work / kWorkPerThread));
  workers_.reserve(count);
  threads_.reserve(count - 1);
  for (size_t i = 0; i < count; ++i) workers_.emplace_back(*this, i);
  try {
    for (size_t i = 1; i < count; ++i) {
      threads_.emplace_back([this, i] { serve(workers_[i], [this] { return closing_; }); });
    }
  } catch (const std::exception&) {
    // The system refused a thread. Those that started do the same job.
  }
}

template <class Action>
void ThreadPool::guard(Action action) {
  try {
    if (!failed_) action();
  } catch (...) {
    const Lock lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
    failed_ = true;
  }
}

ThreadPool::~ThreadPool() {
  {
    const Lock lock(mutex_);
    closing_ = true;
    announce();
  }
  for (std::thread& thread : threads_) thread.join();
  failed_ = false;  // so that the progress bar is erased after an interrupt too
  if (shown_width_) guard([&] { runtime_.show('\r' + std::string(shown_width_, ' ') + '\r'); });
}

void ThreadPool::throw_if_failed(const Worker& worker) {
  if (!failed_) return;
  if (worker.index == 0) std::rethrow_exception(failure_);
  throw Stopped{};
}

void ThreadPool::run_errands() {
  Lock lock(mutex_);
  while (!errands_.empty()) {
    Errand& errand = *errands_.back();
    errands_.pop_back();
    lock.unlock();
    guard([&] { errand.action(runtime_.user); });
    lock.lock();
    errand.is_done = true;
    announce();
  }
  has_errands_ = false;
}

void ThreadPool::poll() {
  if (has_errands_) run_errands();
  const auto now = std::chrono::steady_clock::now();
  if (!runtime_.poll || now - last_poll_ < kPollInterval) return;
  last_poll_ = now;
  guard(runtime_.poll);
  if (runtime_.show && expected_trees_ && now - start_ > kQuietTime)
    guard([&] { show_progress(); });
}

void ThreadPool::show_progress() {
  constexpr size_t kWidth = 30;
  const size_t done = std::min<size_t>(finished_trees_, expected_trees_),
               filled = kWidth * done / expected_trees_;
  std::string bar = '[' + std::string(filled, '#') + std::string(kWidth - filled, '.') + "] " +
                    std::to_string(done) + '/' + std::to_string(expected_trees_) + " trees";
  if (const double loss = validation_loss_; !std::isnan(loss))
    bar += ", validation loss " + format_number(loss, 5);
  shown_width_ = std::max(shown_width_, bar.size());
  bar.resize(shown_width_, ' ');
  runtime_.show('\r' + bar);
}

void ThreadPool::announce() {
  ++changes_;
  changed_.notify_all();
}

// Returns after the shared state has changed, or in time for the next poll.
void ThreadPool::wait(Worker& worker, Lock& lock) {
  const size_t seen = changes_;
  lock.unlock();
  if (worker.index == 0) poll();
  const auto until = std::chrono::steady_clock::now() + kSpinTime;
  while (changes_ == seen && std::chrono::steady_clock::now() < until) std::this_thread::yield();
  lock.lock();
  changed_.wait_until(lock, std::chrono::system_clock::now() + kPollInterval,
                      [&] { return changes_ != seen; });
}

void ThreadPool::work_on(Loop& loop, Worker& worker) {
  for (size_t i; (i = loop.next++) < loop.count;) guard([&] { loop.body(worker, i); });
}

void ThreadPool::serve(Worker& worker, const std::function<bool()>& finished) {
  Lock lock(mutex_);
  while (!finished()) {
    const auto open = std::find_if(loops_.begin(), loops_.end(),
                                   [](const Loop* loop) { return loop->next < loop->count; });
    if (!tasks_.empty()) {
      const Task task = std::move(tasks_.back());
      tasks_.pop_back();
      --queued_;
      lock.unlock();
      guard([&] { task(worker); });
      lock.lock();
      if (--unfinished_ == 0) announce();
    } else if (open != loops_.end()) {
      Loop& loop = **open;
      ++loop.helpers;
      lock.unlock();
      work_on(loop, worker);
      lock.lock();
      if (--loop.helpers == 0) announce();
    } else {
      ++idle_;
      wait(worker, lock);
      --idle_;
    }
  }
}

void ThreadPool::for_each(Worker& self, size_t count, const Body& body) {
  if (size() == 1 || count < 2) {
    for (size_t i = 0; i < count; ++i) body(self, i);
    return;
  }
  Loop loop{body, count};
  Lock lock(mutex_);
  loops_.push_back(&loop);
  announce();
  lock.unlock();
  work_on(loop, self);
  lock.lock();
  loops_.erase(std::find(loops_.begin(), loops_.end(), &loop));
  while (loop.helpers > 0) wait(self, lock);
  lock.unlock();
  throw_if_failed(self);
}

void ThreadPool::spawn(Task task) {
  const Lock lock(mutex_);
  tasks_.push_back(std::move(task));
  ++unfinished_;
  ++queued_;
  announce();
}

void ThreadPool::run(Task task) {
  guard([&] { task(caller()); });
  serve(caller(), [this] { return unfinished_ == 0; });
  throw_if_failed(caller());
}

}  // namespace vectorforge
