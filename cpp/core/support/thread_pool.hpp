// A thread pool that lives for one call into the core, with cancellation and progress reporting.
#pragma once

#include "basics.hpp"
#include "user_functions.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace vectorforge {

// What the host (Python or R) provides for one call: a number of threads, and its callbacks.
struct Runtime {
  size_t threads = 1;
  // Runs on the calling thread, about twenty times a second. It cancels the call by throwing.
  std::function<void()> poll;
  // Writes to the user's terminal, on the calling thread. It is empty when no progress is to be
  // shown.
  std::function<void(const std::string&)> show;
  UserFunctions user{};
};

class ThreadPool;

// One thread's handle on its pool. Index 0 is the calling thread.
class alignas(64) Worker {
 public:
  Worker(ThreadPool& owner, size_t position) : pool(owner), index(position) {}

  // Reports work done, in values touched. Throws once the call has failed or been cancelled.
  void tick(size_t work) {
    if ((unchecked_ += work) >= 65536) check();
  }

  // Runs `action` on the calling thread, which alone may enter the host. Any other thread waits
  // until that one next reports work or is idle.
  void in_host(const std::function<void(const UserFunctions&)>& action);

  ThreadPool& pool;
  const size_t index;

 private:
  void check();
  size_t unchecked_ = 0;
};

// The first exception on any thread stops the others, and is rethrown on the calling thread.
class ThreadPool {
 public:
  using Task = std::function<void(Worker&)>;
  using Body = std::function<void(Worker&, size_t)>;

  // `work` is the size of the job in values touched. Small jobs start no thread.
  ThreadPool(const Runtime& runtime, size_t work);
  ~ThreadPool();

  size_t size() const { return workers_.size(); }
  Worker& caller() { return workers_.front(); }
  Worker& worker(size_t index) { return workers_[index]; }

  // Runs body(worker, i) for every i below count, on `self` and on whoever is idle. After a body
  // has thrown, the pool takes no more work, even if the error was caught.
  void for_each(Worker& self, size_t count, const Body& body);

  // Runs `task`, and all that it spawns, to the end. For the calling thread only.
  void run(Task task);
  void spawn(Task task);

  // These three drive the progress bar, which a long job shows.
  void expect_trees(size_t count) {
    expected_trees_ = count, finished_trees_ = 0, validation_loss_ = kMissing;
  }
  void show_validation_loss(double loss) { validation_loss_ = loss; }
  void finish_trees(size_t count) { finished_trees_ += count; }

  // Hints for whether sharing work would pay. Results never depend on them.
  bool has_idle() const { return idle_.load(std::memory_order_relaxed) > 0; }
  bool wants_tasks() const { return queued_.load(std::memory_order_relaxed) + 1 < size(); }

 private:
  friend class Worker;
  using Lock = std::unique_lock<std::mutex>;
  struct Loop;
  struct Errand;

  void serve(Worker& worker, const std::function<bool()>& finished);
  void work_on(Loop& loop, Worker& worker);
  void wait(Worker& worker, Lock& lock);
  void announce();
  void run_errands();
  void poll();
  void show_progress();
  void throw_if_failed(const Worker& worker);
  template <class Action>
  void guard(Action action);

  const Runtime& runtime_;
  std::vector<Worker> workers_;
  std::vector<std::thread> threads_;
  std::chrono::steady_clock::time_point start_, last_poll_;
  size_t expected_trees_ = 0, shown_width_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Loop*> loops_;
  std::vector<Task> tasks_;
  std::vector<Errand*> errands_;
  size_t unfinished_ = 0;
  bool closing_ = false;
  std::exception_ptr failure_;

  std::atomic<double> validation_loss_{kMissing};
  std::atomic<bool> failed_{false}, has_errands_{false};
  std::atomic<size_t> changes_{0}, idle_{0}, queued_{0}, finished_trees_{0};
};

}  // namespace vectorforge
