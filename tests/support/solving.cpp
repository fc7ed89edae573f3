#include "support/solving.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <sstream>

#include "isobit/io/fingerprint.hpp"
#include "isobit/io/overrides.hpp"
#include "isobit/io/text_file.hpp"
#include "isobit/io/toml.hpp"
#include "support/ranks.hpp"

namespace isobit::test {
namespace {

class MemoryRecorder : public Fingerprint {
 public:
  explicit MemoryRecorder(Outcome& outcome) : outcome_(outcome) {}

  void array(const ArrayLayout& layout, ArrayValues values) override {
    Fingerprint::array(layout, values);
    keep(layout.name, values);
  }
  void table(const std::string& name, const std::vector<Column>& columns) override {
    Fingerprint::table(name, columns);
    for (const Column& column : columns) keep(name + "/" + column.name, column.values);
  }

 private:
  void keep(const std::string& name, const ArrayValues& values) {
    std::vector<double>& kept = outcome_.arrays[name];
    std::visit(
        [&]<class T>(std::span<const T> span) {
          if constexpr (std::is_arithmetic_v<T>) kept.insert(kept.end(), span.begin(), span.end());
        },
        values);
  }

  Outcome& outcome_;
};

Setting case_from(const std::string& text, const std::filesystem::path& path,
                  const std::vector<std::string>& overrides) {
  Value tree = parse_toml(text, path.string());
  apply_overrides(tree, overrides);
  return Setting::root(std::move(tree), path.parent_path());
}

std::string differences(const Outcome& a, const Outcome& b) {
  std::ostringstream text;
  text.precision(17);
  const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
  for (const auto& [name, values] : a.arrays) {
    const std::vector<double>& others = b.arrays.at(name);
    const auto [ours, theirs] = std::ranges::mismatch(values, others, {}, bits, bits);
    if (ours != values.end() && theirs != others.end()) {
      text << name << "[" << ours - values.begin() << "]: " << *ours << " and " << *theirs << "\n";
    }
  }
  return text.str() + to_toml(a.report) + "\nagainst\n" + to_toml(b.report);
}

/// A run in legs, each by new solvers that restore what the last leg saved.
class Relay {
 public:
  Relay() : recorder_(outcome_) {}

  /// Goes on from the last leg for so many pieces, or to the end, and saves. Returns whether it is finished.
  bool leg(const Problem& problem, const Device& device, int ranks, int pieces) {
    bool finished = false;
    std::vector<std::byte> next;
    each_rank(problem, device, ranks, [&](Solver& solver, Recorder& recorder, const Ranks& team) {
      for (int piece = 0; piece < pieces && !solver.finished(); ++piece) solver.advance(recorder);
      Archive archive = Archive::into(next, team);
      solver.keep(archive);
      if (team.is_first()) finished = solver.finished();
    });
    saved_ = std::move(next);
    return finished;
  }

  Outcome finish(const Problem& problem, const Device& device, int ranks) {
    each_rank(problem, device, ranks, [&](Solver& solver, Recorder& recorder, const Ranks& team) {
      while (!solver.finished()) solver.advance(recorder);
      solver.conclude(recorder);
      Value report = solver.report(recorder);
      if (team.is_first()) outcome_.report = std::move(report);
    });
    outcome_.fingerprint = recorder_.finish(outcome_.report);
    return outcome_;
  }

 private:
  void each_rank(const Problem& problem, const Device& device, int ranks,
                 const std::function<void(Solver&, Recorder&, const Ranks&)>& action) {
    on_ranks(std::min(ranks, problem.plan().most_ranks), [&](const Ranks& team) {
      const std::unique_ptr<Solver> solver = problem.start(device.among(team));
      if (!saved_.empty()) {
        Archive archive(saved_);
        solver->keep(archive);
      }
      Fingerprint unread;
      action(*solver, team.is_first() ? recorder_ : unread, team);
    });
  }

  Outcome outcome_;
  MemoryRecorder recorder_;
  std::vector<std::byte> saved_;
};

}  // namespace

double Outcome::number(const std::string& key) const {
  const Value* value = &report;
  std::istringstream names(key);
  for (std::string name; std::getline(names, name, '.');) value = &value->at(name);
  if (!value->is_number()) throw std::out_of_range(key + " is not a number");
  return value->number();
}

Setting case_from_text(const std::string& text, const std::vector<std::string>& overrides) {
  return case_from(text, "case.toml", overrides);
}

Setting case_from_file(const std::string& path, const std::vector<std::string>& overrides) {
  return case_from(read_text_file(path), path, overrides);
}

Outcome solve(Solver& solver) {
  Outcome outcome;
  MemoryRecorder recorder(outcome);
  while (!solver.finished()) solver.advance(recorder);
  solver.conclude(recorder);
  outcome.report = solver.report(recorder);
  outcome.schedule = solver.schedule();
  outcome.fingerprint = recorder.finish(outcome.report);
  return outcome;
}

Outcome solve(CaseReader read_case, const Setting& root, const Device& device) {
  return solve(*read_case(root)->start(device));
}

void expect_same_bits_on_threads(CaseReader read_case, const Setting& root) {
  const Outcome serial = solve(read_case, root);
  for (const int threads : {2, 16}) {
    const Outcome threaded = solve(read_case, root, Device::cpu(threads));
    EXPECT_EQ(serial.fingerprint, threaded.fingerprint) << threads << " threads\n"
                                                        << differences(serial, threaded);
  }
}

void expect_same_bits_on_gpu(CaseReader read_case, const Setting& root) {
  const Outcome cpu = solve(read_case, root, Device::cpu(default_threads()));
  const Outcome gpu = solve(read_case, root, Device::gpu());
  EXPECT_EQ(cpu.fingerprint, gpu.fingerprint) << differences(cpu, gpu);
}

void expect_same_bits_on_ranks(CaseReader read_case, const Setting& root, const Device& device) {
  const std::unique_ptr<Problem> problem = read_case(root);
  ASSERT_GT(problem->plan().most_ranks, 1);
  const Outcome alone = solve(*problem->start(Device::cpu()));
  for (const int ranks : {2, 3, 5}) {
    const Outcome split = Relay().finish(*problem, device, ranks);
    EXPECT_EQ(alone.fingerprint, split.fingerprint) << ranks << " ranks\n" << differences(alone, split);
  }
}

void expect_same_bits_when_resumed(CaseReader read_case, const Setting& root, const Device& device) {
  const std::unique_ptr<Problem> problem = read_case(root);
  const Plan plan = problem->plan();
  ASSERT_TRUE(plan.resumable);
  const auto device_for = [&](int leg) {
    return leg % 2 == 0 && (!device.is_gpu() || plan.cpu_only_reason.empty()) ? device : Device::cpu();
  };
  Relay relay;
  int legs = 0;
  // Later legs are longer, which keeps a run of many pieces quick.
  while (!relay.leg(*problem, device_for(legs), legs % 3 + 1, legs < 6 ? 1 : 1 << (legs - 5))) ++legs;
  EXPECT_GT(legs, 0) << "the run took one piece";
  const Outcome resumed = relay.finish(*problem, Device::cpu(), 1);
  const Outcome unbroken = solve(*problem->start(Device::cpu()));
  EXPECT_EQ(unbroken.fingerprint, resumed.fingerprint) << differences(unbroken, resumed);
}

void expect_same_bits_when_extended(CaseReader read_case, const Setting& shorter, const Setting& longer) {
  const std::unique_ptr<Problem> first = read_case(shorter);
  ASSERT_FALSE(first->plan().end_keys.empty());
  Relay relay;
  relay.leg(*first, Device::cpu(), 1, std::numeric_limits<int>::max());
  const std::unique_ptr<Problem> second = read_case(longer);
  const Outcome extended = relay.finish(*second, Device::cpu(), 2);
  const Outcome unbroken = solve(*second->start(Device::cpu()));
  EXPECT_EQ(unbroken.fingerprint, extended.fingerprint) << differences(unbroken, extended);
}

std::string input_error(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace isobit::test
