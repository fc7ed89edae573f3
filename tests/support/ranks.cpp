#include "support/ranks.hpp"

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>

namespace isobit::test {
namespace {

struct Post {
  std::mutex mutex;
  std::condition_variable changed;
  /// By sender and receiver.
  std::map<std::pair<int, int>, std::deque<std::span<const std::byte>>> waiting;
  std::map<int, std::deque<Note>> notes;
  std::exception_ptr failure;
};

// A send lasts until it is received, as a large one does under MPI, so that deadlocks show here too.
class ThreadTransport : public Transport {
 public:
  ThreadTransport(Post& post, int rank) : post_(post), rank_(rank) {}

  void exchange(std::span<const Send> sends, std::span<const Receive> receives,
                const Chore& meanwhile) override {
    // Nothing arrives during a chore, so one that reads a halo too soon is found out.
    for (bool has_more = static_cast<bool>(meanwhile); has_more;) has_more = meanwhile();
    std::unique_lock lock(post_.mutex);
    for (const Send& send : sends) post_.waiting[{rank_, send.to}].push_back(send.bytes);
    for (const Receive& receive : receives) {
      auto& queue = post_.waiting[{receive.from, rank_}];
      wait(lock, [&] { return !queue.empty(); });
      if (queue.front().size() != receive.bytes.size()) {
        post_.failure = std::make_exception_ptr(std::logic_error("the ranks disagree on a message's length"));
        throw std::runtime_error("this rank failed");
      }
      std::ranges::copy(queue.front(), receive.bytes.begin());
      queue.pop_front();
    }
    wait(lock, [&] {
      return std::ranges::all_of(sends,
                                 [&](const Send& send) { return post_.waiting[{rank_, send.to}].empty(); });
    });
  }

  void post(int to, const Note& note) override {
    const std::scoped_lock lock(post_.mutex);
    post_.notes[to].push_back(note);
    post_.changed.notify_all();
  }

  std::optional<Note> take_note(bool waits) override {
    std::unique_lock lock(post_.mutex);
    std::deque<Note>& notes = post_.notes[rank_];
    if (!waits && notes.empty()) return {};
    wait(lock, [&] { return !notes.empty(); });
    const Note note = notes.front();
    notes.pop_front();
    return note;
  }

 private:
  void wait(std::unique_lock<std::mutex>& lock, const std::function<bool()>& is_ready) {
    post_.changed.notify_all();
    if (!post_.changed.wait_for(lock, std::chrono::minutes(2), [&] { return post_.failure || is_ready(); }))
      throw std::logic_error("the ranks wait for each other");
    if (post_.failure) throw std::runtime_error("another rank failed");
  }

  Post& post_;
  int rank_;
};

}  // namespace

void on_ranks(int count, const std::function<void(const Ranks&)>& body) {
  Post post;
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int rank = 0; rank < count; ++rank) {
    threads.emplace_back([&, rank] {
      ThreadTransport transport(post, rank);
      try {
        body(Ranks(transport, rank, count));
      } catch (...) {
        const std::scoped_lock lock(post.mutex);
        if (!post.failure) post.failure = std::current_exception();
        post.changed.notify_all();
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  if (post.failure) std::rethrow_exception(post.failure);
}

}  // namespace isobit::test
