#include <utility>

#include "isobit/arithmetic/vectorised.hpp"
#include "isobit/surface/events/kernel/class_counts.hpp"
#include "isobit/surface/events/kernel/stepper.hpp"
#include "isobit/surface/events/kernel/sum_tree.hpp"

namespace isobit::surface::events {
namespace {

// What both teams of one have.
class Thread {
 public:
  static constexpr int kCensusAtOnce = kCensusBlock;

  static void wait() {}
  template <class Work>
  ISOBIT_INLINE static void share(Index count, const Work& work) {
    ISOBIT_SHORT_LOOP
    for (Index index = 0; index < count; ++index) work(index);
  }
  static bool leads() { return true; }
  static void tally(std::int64_t& counter) { ++counter; }

  /// The dice of many draws are thrown at once, in vectors.
  ISOBIT_INLINE Dice dice(const Random& random, std::int64_t draw) {
    if (draw - first_ >= kThrown) throw_from(random, draw);
    const std::int64_t index = draw - first_;
    return {shares_[index], lots_[index], -logarithms_[index]};
  }

 private:
  static constexpr int kThrown = 64;

  __attribute__((noinline)) void throw_from(Random random, std::int64_t first) {
    std::uint32_t a[kThrown];
    std::uint32_t b[kThrown];
    std::uint32_t c[kThrown];
    std::uint32_t d[kThrown];
    const CounterArrays words{a, b, c, d};
    for (int index = 0; index < kThrown; ++index)
      words.set(index, random.counter(Purpose::kEvent, first + index, 0, 0));
    draw_words(words, kThrown);
    for (int index = 0; index < kThrown; ++index) {
      shares_[index] = Dice::share_of(a[index], b[index]);
      lots_[index] = Dice::lot_of(b[index], c[index]);
      logarithms_[index] = Dice::survival_of(b[index], d[index]);
    }
    isobit::log(logarithms_, logarithms_, kThrown);
    first_ = first;
  }

  std::int64_t first_ = -kThrown;
  double shares_[kThrown] = {};
  std::uint64_t lots_[kThrown] = {};
  double logarithms_[kThrown] = {};
};

class ClassThread : public Thread {
 public:
  /// Sums `weight(index)` down the columns of rows of kFan.
  template <class Weight>
  ISOBIT_INLINE static void add_columns(int rows, double* sums, const Weight& weight) {
    double columns[kFan];
    for (int column = 0; column < kFan; ++column) columns[column] = weight(column);
    for (int row = 1; row < rows; ++row) {
      for (int column = 0; column < kFan; ++column) columns[column] += weight(row * kFan + column);
    }
    for (int column = 0; column < kFan; ++column) sums[column] = columns[column];
  }
  /// Within `each`, these move a member from one class to another, which may be the same.
  ISOBIT_INLINE static void move_bit(std::uint64_t& from, std::uint64_t& to, Index bit) {
    from ^= std::uint64_t{1} << bit;
    to ^= std::uint64_t{1} << bit;
  }
  ISOBIT_INLINE static void move_one(std::int32_t& from, std::int32_t& to) {
    --from;
    ++to;
  }
};

class TreeThread : public Thread {
 public:
  /// Lists for each index as many jobs as `make(index, job)` returns, together and with ascending fits.
  template <class Make>
  ISOBIT_INLINE static Index gather(Index count, Job* list, const Make& make) {
    Job* end = list;
    share(count, [&](Index index) {
      Job job{};
      const Index made = make(index, job);
      *end = job;
      ISOBIT_SHORT_LOOP
      for (Index twin = 1; twin < made; ++twin) end[twin] = {job.leaf, job.cell, job.fit + twin, 0};
      end += made;
    });
    return static_cast<Index>(end - list);
  }
  /// As `each`, but the jobs of one leaf are done one after the other.
  template <class Work>
  ISOBIT_INLINE static void each_in_order(Index count, const Job* /*list*/, const Work& work) {
    share(count, work);
  }
  /// Replaces each of a list of nodes by its parent, and does `work(parent)`. It may drop those that meet
  /// next.
  template <class Work>
  ISOBIT_INLINE Index climb(Index count, Index* list, const Work& work) {
    const std::uint64_t stamp = ++climbs_ << 32;
    Index kept = 0;
    share(count, [&](Index index) {
      const Index node = list[index] >> kFanBits;
      work(node);
      list[kept] = node;
      const std::uint64_t mark = stamp + (node >> kFanBits);
      kept += std::exchange(marks_[mark % kMarks], mark) != mark ? 1 : 0;
    });
    return kept;
  }

  /// What `rate()` gives, which depends on the other two alone. The same surroundings come up again and
  /// again.
  template <class Rate>
  ISOBIT_INLINE double recall(Index kinetics, const Influence& influence, const Rate& rate) {
    const std::uint64_t energy = detail::bits(influence.energy);
    const std::uint64_t rest = std::uint64_t{influence.entry} << 32 | (kinetics + 1);
    constexpr std::uint64_t kScatter = 0x9E3779B97F4A7C15;
    Known& known = known_[(energy ^ energy >> 32 ^ rest) * kScatter >> (64 - kKnownBits)];
    if (((known.energy ^ energy) | (known.rest ^ rest)) != 0) [[unlikely]]
      known = {energy, rest, rate()};
    return known.rate;
  }

 private:
  static constexpr int kKnownBits = 11;
  static constexpr int kMarks = 64;

  struct Known {
    std::uint64_t energy;
    std::uint64_t rest;
    double rate;
  };

  Known known_[1 << kKnownBits] = {};
  std::uint64_t climbs_ = 0;
  std::uint64_t marks_[kMarks] = {};
};

template <class Chooser, class Team>
__attribute__((noinline, flatten)) void run(const Task& task) {
  Team thread;
  Stepper<Chooser, Team>(task, task.memory + task.tables().busy_start, thread).run();
}

}  // namespace

void run_on_cpu(const Task& task) {
  if (task.tables().by_class != 0) return run<ClassCounts, ClassThread>(task);
  run<SumTree, TreeThread>(task);
}

}  // namespace isobit::surface::events
