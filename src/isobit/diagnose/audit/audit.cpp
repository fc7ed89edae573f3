#include "isobit/diagnose/audit/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "isobit/arithmetic/philox.hpp"
#include "isobit/arithmetic/self_check.hpp"
#include "isobit/compute/exact_sum.hpp"
#include "isobit/diagnose/audit/trials.hpp"

namespace isobit::diagnose {
namespace {

using detail::bits;
using detail::hidden;

constexpr std::uint32_t kTerms = 1000000;
constexpr std::uint32_t kInputs = 100000;

double uniform(std::uint32_t index, std::uint32_t stream) {
  const PhiloxWords random = philox(0, {index, stream, 0, 0});
  return 20 * 0x1p-32 * (random.a + 0x1p-32 * random.b) - 10;
}

double tree_sum(std::span<const double> terms) {
  const std::size_t half = terms.size() / 2;
  return half == 0 ? terms[0] : tree_sum(terms.first(half)) + tree_sum(terms.subspan(half));
}

// What a reduction over that many threads computes.
double sum_in_shares(const std::vector<double>& terms, std::int64_t shares) {
  double total = 0;
  for (std::int64_t share = 0; share < shares; ++share) {
    total += std::accumulate(terms.begin() + share * kTerms / shares,
                             terms.begin() + (share + 1) * kTerms / shares, 0.0);
  }
  return total;
}

class Audit {
 public:
  explicit Audit(const Device& device) : has_gpu_(device.is_gpu()) {
    for (std::uint32_t i = 0; i < kTerms; ++i) terms_.push_back(uniform(i, 0));
    inputs_.push_back({hidden(kHardAngle), 1, 1});
    for (std::uint32_t i = 1; i < kInputs; ++i)
      inputs_.push_back({uniform(i, 1), uniform(i, 2), uniform(i, 3)});
    for (const Inputs& inputs : inputs_) cpu_.push_back(outputs_for(inputs));
    if constexpr (kHasCuda) {
      if (has_gpu_) gpu_ = run_gpu_trials(inputs_, terms_);
    }
  }

  Value order() {
    Value rows = section("Order of operations: the sum of a million numbers between -10 and 10");
    rows["CPU, forwards"] = sum_in_shares(terms_, 1);
    rows["CPU, backwards"] = std::accumulate(terms_.rbegin(), terms_.rend(), 0.0);
    rows["CPU, split as for 16 threads"] = sum_in_shares(terms_, 16);
    rows["CPU, as a tree"] = tree_sum(terms_);
    if (has_gpu_) {
      rows["GPU, atomic additions"] = gpu_.atomic_sums[0];
      rows["GPU, the same again"] = gpu_.atomic_sums[1];
    }
    const double exact = isobit::sum(terms_);
    rows["isobit, forwards"] = exact;
    rows["isobit, backwards"] = expect(isobit::sum(std::vector(terms_.rbegin(), terms_.rend())), exact);
    rows["isobit, on 16 threads"] = expect(exact_sum(Device::cpu(16), terms_.data(), kTerms), exact);
    if (has_gpu_) rows["isobit, on the GPU"] = expect(gpu_.exact_sum, exact);
    return rows;
  }

  Value functions() {
    Value rows =
        section("Elementary functions: the share of results that differ, for arguments between -10 and 10");
    for (std::size_t f = 0; f < kAuditedFunctions.size(); ++f) {
      Value& row = rows[kAuditedFunctions[f]];
      row["C library against isobit"] =
          share([&](std::size_t i) { return std::pair(cpu_[i].system[f], cpu_[i].ours[f]); });
      if (!has_gpu_) continue;
      row["C library against CUDA"] =
          share([&](std::size_t i) { return std::pair(cpu_[i].system[f], gpu_.outputs[i].system[f]); });
      row["isobit, CPU against GPU"] = expect(
          share([&](std::size_t i) { return std::pair(cpu_[i].ours[f], gpu_.outputs[i].ours[f]); }), 0);
    }
    return rows;
  }

  Value contraction() {
    Value rows = section("Fused multiply-add: the share of results of a*b + c that differ");
    Value row;
    row["CPU, fused against unfused"] =
        share([&](std::size_t i) { return std::pair(cpu_[i].fused, cpu_[i].as_written); });
    if (has_gpu_)
      row["unfused against nvcc's default"] =
          share([&](std::size_t i) { return std::pair(cpu_[i].as_written, gpu_.outputs[i].as_written); });
    rows["as written"] = row;
    const auto exact = [&](std::size_t i) {
      return isobit::dot(std::array{inputs_[i].a, inputs_[i].c}, std::array{inputs_[i].b, 1.0});
    };
    row = Value();
    row["against fma on the CPU"] =
        expect(share([&](std::size_t i) { return std::pair(exact(i), cpu_[i].fused); }), 0);
    if (has_gpu_)
      row["against fma on the GPU"] =
          expect(share([&](std::size_t i) { return std::pair(exact(i), gpu_.outputs[i].fused); }), 0);
    rows["isobit's dot"] = row;
    return rows;
  }

  Value extended_precision() {
    constexpr int kCos = 3;
    Value rows = section("Extended precision: (1e16 + 2.9999) - 1e16, and cos(5992555)");
    const double large = hidden(1e16);
    const double small = hidden(2.9999);
    rows["sum, in doubles"] = (large + small) - large;
    rows["sum, in long doubles, as x87 builds keep it"] =
        static_cast<double>((static_cast<long double>(large) + small) - large);
    rows["sum, isobit"] = expect(isobit::sum(std::array{large, small, -large}), small);
#if defined(__x86_64__) || defined(__i386__)
    long double cosine = kHardAngle;
    asm("fcos" : "+t"(cosine));
    rows["cos, the x87 instruction"] = static_cast<double>(cosine);
#endif
    rows["cos, the C library"] = cpu_[0].system[kCos];
    if (has_gpu_) rows["cos, CUDA"] = gpu_.outputs[0].system[kCos];
    rows["cos, isobit on the CPU"] = cpu_[0].ours[kCos];
    if (has_gpu_) rows["cos, isobit on the GPU"] = expect(gpu_.outputs[0].ours[kCos], cpu_[0].ours[kCos]);
    return rows;
  }

  Value state() {
    Value rows = section("Self-check: rounding mode, subnormal numbers, and the bits of each function");
    const char* fault = self_check();
    rows["CPU"] = fault != nullptr ? fault : "passes";
    if (has_gpu_) rows["GPU"] = gpu_.passes_self_check ? "passes" : "fails";
    agrees_ = agrees_ && fault == nullptr && (!has_gpu_ || gpu_.passes_self_check);
    return rows;
  }

  bool agrees() const { return agrees_; }

 private:
  static Value section(const char* title) {
    Value rows;
    rows["title"] = title;
    return rows;
  }

  double expect(double found, double wanted) {
    agrees_ = agrees_ && bits(found) == bits(wanted);
    return found;
  }

  template <class PairAt>
  static double share(const PairAt& pair_at) {
    double differing = 0;
    for (std::size_t i = 0; i < kInputs; ++i) {
      const auto [first, second] = pair_at(i);
      differing += bits(first) != bits(second) ? 1 : 0;
    }
    return differing / kInputs;
  }

  bool has_gpu_;
  bool agrees_ = true;
  std::vector<double> terms_;
  std::vector<Inputs> inputs_;
  std::vector<Outputs> cpu_;
  GpuTrials gpu_{};
};

std::string row_text(const std::string& label, const Value& value) {
  if (value.is_number())
    return fmt::format("  {:<46}{:<25.17g}{:a}\n", label, value.number(), value.number());
  if (value.items().empty()) return fmt::format("  {:<46}{}\n", label, value.text());
  std::string text;
  for (const std::string& key : value.keys()) {
    text += fmt::format("  {:<14}{:<32}{:6.3f} %\n", text.empty() ? label : "", key,
                        100 * value.at(key).number());
  }
  return text;
}

}  // namespace

Value audit(const Device& device) {
  Audit trials(device);
  Value report;
  report["cpu"] = device.host().name();
  report["gpu"] = device.is_gpu() ? Value(device.name()) : Value();
  report["order_of_operations"] = trials.order();
  report["elementary_functions"] = trials.functions();
  report["fused_multiply_add"] = trials.contraction();
  report["extended_precision"] = trials.extended_precision();
  report["self_check"] = trials.state();
  report["isobit_agrees"] = trials.agrees();
  return report;
}

std::string audit_text(const Value& report) {
  const Value* reason = report.find("gpu_skipped");
  std::string text = fmt::format("CPU: {}\nGPU: {}\n", report.at("cpu").text(),
                                 reason != nullptr ? "skipped; " + reason->text() : report.at("gpu").text());
  for (const Value& section : report.items()) {
    if (section.kind() != Value::Kind::kTable) continue;
    for (const std::string& key : section.keys())
      text += key == "title" ? "\n" + section.at(key).text() + "\n" : row_text(key, section.at(key));
  }
  return text + (report.at("isobit_agrees").boolean() ? "\nisobit's arithmetic gave one answer throughout.\n"
                                                      : "\nisobit's arithmetic did NOT give one answer on "
                                                        "this machine; please report this output.\n");
}

}  // namespace isobit::diagnose
