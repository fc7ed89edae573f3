#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "isobit/io/setting.hpp"
#include "isobit/solver/solver.hpp"

namespace isobit::test {

using CaseReader = std::unique_ptr<Problem> (*)(const Setting&);

/// All that a run recorded, in memory.
struct Outcome {
  Value report;
  Value schedule;
  std::string fingerprint;
  /// Numeric arrays by name, and columns as "table/column".
  std::map<std::string, std::vector<double>> arrays;

  /// A number of the report by its dotted key.
  double number(const std::string& key) const;
};

/// A case named case.toml, with KEY=VALUE overrides.
Setting case_from_text(const std::string& text, const std::vector<std::string>& overrides = {});
/// A case file, by its path from the root of the repository.
Setting case_from_file(const std::string& path, const std::vector<std::string>& overrides = {});

Outcome solve(Solver& solver);
Outcome solve(CaseReader read_case, const Setting& root, const Device& device = Device::cpu());

/// Expects one fingerprint on 1, 2 and 16 threads.
void expect_same_bits_on_threads(CaseReader read_case, const Setting& root);
/// Expects the CPU's fingerprint on the GPU.
void expect_same_bits_on_gpu(CaseReader read_case, const Setting& root);

/// Expects one process's fingerprint on 2, 3 and 5 ranks, or as many as the case can use. Threads act as
/// ranks.
void expect_same_bits_on_ranks(CaseReader read_case, const Setting& root,
                               const Device& device = Device::cpu());
/// Expects the unbroken fingerprint of a run that is saved after every piece, and restored on `device` and
/// the CPU by turns, with another number of ranks each time. It must take more than one piece.
void expect_same_bits_when_resumed(CaseReader read_case, const Setting& root,
                                   const Device& device = Device::cpu(2));
/// Expects a finished run of `shorter` to go on to the fingerprint of `longer`, which differs in its end
/// alone, with what `shorter` leaves open set as it was decided there.
void expect_same_bits_when_extended(CaseReader read_case, const Setting& shorter, const Setting& longer);

/// The message of the InputError that `action` throws, or "no error".
std::string input_error(const std::function<void()>& action);

}  // namespace isobit::test
