#include "support/solving.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <sstream>

#include "isobit/io/fingerprint.hpp"
#include "isobit/io/overrides.hpp"
#include "isobit/io/text_file.hpp"
#include "isobit/io/toml.hpp"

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

std::string input_error(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace isobit::test
