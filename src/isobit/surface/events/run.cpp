#include "isobit/surface/events/run.hpp"

#include <algorithm>
#include <new>

#include "isobit/io/stopwatch.hpp"
#include "isobit/surface/events/constants.hpp"
#include "isobit/surface/events/costs.hpp"
#include "isobit/surface/model/refusals.hpp"
#include "isobit/surface/model/seeds.hpp"

namespace isobit::surface::events {

template <class Work>
void Run::attempt(const Work& work) {
  try {
    work();
  } catch (const std::runtime_error&) {
    failure_ = std::current_exception();
    under_way_ = false;
  }
}

Run::Run(Departure departure, int most_stops)
    : model_(*departure.model),
      mechanism_(std::move(departure.mechanism)),
      most_stops_(most_stops),
      scaling_(model_),
      pace_(0.05 / event_seconds(*mechanism_).core) {
  const Tables& tables = mechanism_->tables();
  memory_ =
      Buffer<std::byte>(Device::cpu(), tables.busy_start + tables.busy_bytes + most_stops * sizeof(double));
  records_ = std::make_unique_for_overwrite<std::byte[]>(most_stops * Record::bytes(tables));
  task_ = {mechanism_->block().data(),
           mechanism_->energies().data(),
           mechanism_->geometry_block().data(),
           memory_.data(),
           records_.get(),
           Record::bytes(tables)};
  Head& head =
      *new (memory_.data()) Head{.clock = {.time = departure.time}, .random = Random(departure.seed)};
  attempt([&] { lay_start(std::move(departure.states), std::move(departure.poses)); });
  head.reads_energy = departure.reads_energy;
}

void Run::lay_start(Buffer<State> states, std::vector<Pose> poses) {
  Head& head = task_.head();
  const std::size_t size = Layout(model_.lattice).bytes();
  poses.resize(model_.has_poses() ? size : 0);
  if (model_.has_seeds()) {
    states = Buffer<State>(Device::cpu(), size);
    sow(model_, head.random, Sites(model_.lattice, states.data()), poses);
  }
  set_lattice(states.data(), poses.empty() ? nullptr : poses.data());
  window_ = window_at(model_.conditions, head.clock.time);
  set_rates();

  // A leg to the count 0 lets the instant reactions happen.
  Run::aim({{kNever}, {0}});
  Run::advance();
  std::ranges::fill(events(), 0);
  head.clock.events = 0;
  head.readings = 0;
}

void Run::set_rates() {
  set_constants(model_, *mechanism_, scaling_.factors(), window_, task_);
  task_.head().scaling_due = scaling_.due();
}

void Run::aim(const Leg& leg) {
  assert(std::ssize(leg.times) + std::ssize(leg.counts) <= most_stops_);
  Head& head = task_.head();
  head.time_stops = static_cast<int>(leg.times.size());
  head.count_stops = static_cast<int>(leg.counts.size());
  head.times = {task_.tables().busy_start + task_.tables().busy_bytes};
  head.counts = {static_cast<Index>(head.times.offset + leg.times.size() * sizeof(double))};
  std::ranges::copy(leg.times, head.times.in(task_.memory));
  std::ranges::copy(leg.counts, head.counts.in(task_.memory));
  head.times_passed = head.counts_passed = head.readings = 0;
  under_way_ = !failure_;
}

void Run::allow(std::int64_t draws) { task_.head().last_draw = task_.head().clock.draws + draws; }

void Run::finish_leg_on_cpu() {
  while (under_way_) {
    run_on_cpu(task_);
    attend();
  }
}

void Run::advance() {
  const Stopwatch stopwatch;
  allow(pace_.draws());
  finish_leg_on_cpu();
  if (is_out_of_budget()) pace_.learn(stopwatch.seconds());
}

void Run::attend() {
  attempt([&] { obey(task_.head().status); });
}

void Run::obey(Status status) {
  Head& head = task_.head();
  under_way_ = status == Status::kEndOfWindow || status == Status::kDueForScaling;
  if (status == Status::kEndlessChain) refuse(model_.reactions[head.culprit], kEndlessChain);
  if (status == Status::kOverflow)
    throw RunError("a rate has passed 1e280; check the units of the energies and the temperature");
  if (!under_way_) return;
  if (status == Status::kEndOfWindow) {
    ++window_;
  } else {
    scaling_.adjust(events());
  }
  set_rates();
  // Working out all rates anew costs about as much as an event on every tenth site.
  if (head.stale != Stale::kNothing) head.last_draw -= model_.lattice.site_count() / 10;
}

int Run::readings() const {
  if (failure_) std::rethrow_exception(failure_);
  return task_.head().readings;
}

void Run::read(int index, Reading& reading) const {
  const Tables& tables = task_.tables();
  const std::byte* block = task_.record(index);
  const auto& record = *reinterpret_cast<const Record*>(block);
  reading.cause = record.cause;
  reading.time = record.time;
  reading.events = record.clock.events;
  reading.trials = record.clock.draws;
  const double* census = Record::census().in(block);
  reading.census.assign(census, census + model_.census_size());
  const double* integral = Record::integral(tables).in(block);
  reading.census_integral.assign(integral, integral + model_.census_size());
  const std::int64_t* events = Record::events(tables).in(block);
  reading.reaction_events.assign(events, events + tables.reactions);
  reading.energy = record.energy;
  reading.halted = record.halted;
  reading.last_event_time = record.clock.last_event_time;
}

}  // namespace isobit::surface::events
