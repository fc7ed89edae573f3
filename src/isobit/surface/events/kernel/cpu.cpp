#include "isobit/arithmetic/vectorised.hpp"
#include "isobit/surface/events/kernel/class_counts.hpp"
#include "isobit/surface/events/kernel/stepper.hpp"
#include "isobit/surface/events/kernel/sum_tree.hpp"

namespace isobit::surface::events {
namespace {

// It throws the dice of many draws at once, in vectors.
class Thread : public Alone {
 public:
  static constexpr Index kUpdatesAtOnce = 1;

  static void tally(std::int64_t& counter) { ++counter; }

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
    for (int index = 0; index < kThrown; ++index) {
      const PhiloxWords counter = random.counter(Purpose::kEvent, first + index, 0, 0);
      a[index] = counter.a;
      b[index] = counter.b;
      c[index] = counter.c;
      d[index] = counter.d;
    }
    draw_words(a, b, c, d, kThrown);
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

template <class Chooser>
__attribute__((noinline, flatten)) void run(const Task& task) {
  Thread thread;
  Stepper<Chooser, Thread>(task, task.memory + task.tables().busy_start, thread).run();
}

}  // namespace

void run_on_cpu(const Task& task) {
  if (task.tables().by_class != 0) return run<ClassCounts>(task);
  run<SumTree>(task);
}

}  // namespace isobit::surface::events
