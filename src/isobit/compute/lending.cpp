#include "isobit/compute/lending.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "isobit/compute/tasks.hpp"

// Ranks read their notes between tasks. A rank borrows only once it has nothing to lend, so the exchanges
// of parcels cannot wait for each other in a circle.
namespace isobit {
namespace {

enum class Topic : std::uint8_t {
  /// The sender waits with the parcels of its last loan, and would take up to so many more.
  kRequest,
  /// So many parcels follow.
  kLoan,
  kNothingToLend,
  /// The sender has no loan and will ask for none.
  kFarewell,
};

class Lending {
 public:
  Lending(const Device& device, const LendableTasks& tasks)
      : device_(device), ranks_(device.ranks()), tasks_(tasks) {
    constexpr int kReach = 8;
    const int count = ranks_.count();
    for (int step = 1; step < count; ++step) {
      if (std::min(step, count - step) > kReach) continue;
      order_.push_back((ranks_.index() + step) % count);
    }
  }

  std::int64_t run() {
    run_between_notes(tasks_.count, [&](std::int64_t /*turn*/, int worker) {
      if (const std::int64_t index = next_++; index < tasks_.count) tasks_.run(index, worker);
    });
    read_notes();
    for (const int rank : order_) {
      if (partners_[rank].may_lend) borrow_from(rank);
    }
    tell_all(Topic::kFarewell);
    while (farewells_ < order_.size()) heed(ranks_.next_note());
    // This also keeps the notes of a later call from those that are still in this one.
    ranks_.sum(std::span(&lent_, 1));
    return lent_;
  }

 private:
  struct Loan {
    std::int64_t first = 0;
    std::int64_t count = 0;
  };
  struct Partner {
    bool may_lend = true;
    Loan holds;
  };

  // Only the calling thread, which is worker 0, may talk to other ranks.
  void run_between_notes(std::int64_t count, const std::function<void(std::int64_t, int)>& task) {
    for_each_task(device_, count, [&](std::int64_t index, int worker) {
      if (worker == 0) read_notes();
      task(index, worker);
    });
  }

  // A third, since the borrower may prove slow too, and others may ask.
  std::int64_t to_spare() const { return std::max<std::int64_t>(0, tasks_.count - next_ + 1) / 3; }

  void read_notes() {
    while (const std::optional<Note> note = ranks_.note_if_any()) heed(*note);
    if (to_spare() == 0 && std::exchange(may_lend_, false)) tell_all(Topic::kNothingToLend);
  }

  void heed(const Note& note) {
    switch (static_cast<Topic>(note.topic)) {
      case Topic::kRequest: return lend_to(note.from, note.number);
      case Topic::kLoan: granted_ = note.number; return;
      case Topic::kNothingToLend: partners_[note.from].may_lend = false; return;
      case Topic::kFarewell: ++farewells_;
    }
  }

  void lend_to(int rank, std::int64_t most) {
    const std::int64_t wanted = std::min(most, to_spare());
    const std::int64_t first = next_.fetch_add(wanted);
    const Loan loan{first, std::clamp<std::int64_t>(tasks_.count - first, 0, wanted)};
    const Loan old = std::exchange(partners_[rank].holds, loan);
    lent_ += loan.count;
    std::vector<std::byte> leaving = parcels(loan.count);
    std::vector<std::byte> done = parcels(old.count);
    for (std::int64_t at = 0; at < loan.count; ++at) tasks_.pack(first + at, parcel(leaving, at));
    tell(rank, Topic::kLoan, loan.count);
    trade(rank, leaving, done);
    for (std::int64_t at = 0; at < old.count; ++at) tasks_.unpack(old.first + at, parcel(done, at));
  }

  void borrow_from(int rank) {
    constexpr std::size_t kLoanBytesPerThread = 4 << 20;
    const auto each = static_cast<std::int64_t>(kLoanBytesPerThread / tasks_.parcel_bytes);
    std::vector<std::byte> held;
    do {
      granted_ = -1;
      tell(rank, Topic::kRequest, std::max<std::int64_t>(each, 1) * device_.threads());
      while (granted_ < 0) heed(ranks_.next_note());
      const std::vector<std::byte> done = std::exchange(held, parcels(granted_));
      trade(rank, done, held);
      run_between_notes(granted_,
                        [&](std::int64_t at, int worker) { tasks_.run_parcel(parcel(held, at), worker); });
    } while (!held.empty());
  }

  // A refusal must not wait, since two ranks may refuse each other at once.
  void trade(int rank, std::span<const std::byte> leaving, std::span<std::byte> arriving) const {
    const Send send{rank, leaving};
    const Receive receive{rank, arriving};
    ranks_.exchange(std::span(&send, leaving.empty() ? 0 : 1), std::span(&receive, arriving.empty() ? 0 : 1));
  }

  void tell(int rank, Topic topic, std::int64_t number) const {
    ranks_.post(rank, static_cast<int>(topic), number);
  }
  void tell_all(Topic topic) const {
    for (const int rank : order_) tell(rank, topic, 0);
  }
  std::vector<std::byte> parcels(std::int64_t count) const {
    return std::vector<std::byte>(count * tasks_.parcel_bytes);
  }
  std::span<std::byte> parcel(std::span<std::byte> all, std::int64_t at) const {
    return all.subspan(at * tasks_.parcel_bytes, tasks_.parcel_bytes);
  }

  const Device& device_;
  const Ranks& ranks_;
  const LendableTasks& tasks_;
  /// The ranks within reach on either side, from the next one on.
  std::vector<int> order_;
  std::map<int, Partner> partners_;
  /// The first own task that is neither begun nor lent.
  std::atomic<std::int64_t> next_ = 0;
  bool may_lend_ = true;
  /// The answer to the last request, or -1 until it comes.
  std::int64_t granted_ = 0;
  std::size_t farewells_ = 0;
  std::int64_t lent_ = 0;
};

}  // namespace

std::int64_t run_with_lending(const Device& device, const LendableTasks& tasks) {
  if (device.ranks().count() > 1 && tasks.parcel_bytes > 0) return Lending(device, tasks).run();
  for_each_task(device, tasks.count, tasks.run);
  return 0;
}

}  // namespace isobit
