// Feeds mutated files to every reader. Each must accept a file or refuse it with an InputError, soon and with
// little memory. From the root of the repository:
//
//     build/tests/fuzz_readers [RUNS [SEED [TARGET...]]]
#include <fmt/core.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <set>

#include "checkpoints.hpp"
#include "isobit/compute/errors.hpp"
#include "mutation.hpp"
#include "recipes.hpp"
#include "targets.hpp"

// The sanitizers ask for these names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" const char* __asan_default_options() {
  return "max_allocation_size_mb=512:hard_rss_limit_mb=2048:quarantine_size_mb=32:detect_leaks=0:"
         "handle_abort=1:malloc_context_size=0";
}
extern "C" const char* __ubsan_default_options() { return "print_stacktrace=1"; }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace isobit::test {
namespace {

// Of processor time, in a build that is some thirty times slower than the program.
constexpr int kMostSeconds = 20;

void allow_seconds(int seconds) {
  const itimerval timer{.it_value = {.tv_sec = seconds}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

void lay_out(const Sample& sample, const std::filesystem::path& folder) {
  std::filesystem::remove_all(folder);
  std::filesystem::create_directory(folder);
  for (const auto& [name, bytes, is_fixed] : sample) {
    std::ofstream(folder / name, std::ios::binary) << bytes;
    if (name.ends_with(".recipe")) write_hdf5(bytes, (folder / name).replace_extension());
  }
}

// The reader's refusal, or nothing.
std::string outcome_of(const Target& target, const Sample& sample, const std::filesystem::path& folder) {
  lay_out(sample, folder);
  allow_seconds(kMostSeconds);
  std::string refusal;
  try {
    target.read(folder / sample[0].name);
  } catch (const InputError& error) {
    refusal = error.what();
  }
  allow_seconds(0);
  return refusal;
}

// The end of a message, without what varies with the input.
std::string gist_of(std::string message) {
  std::erase_if(message, [](char letter) { return letter < 'a' || letter > 'z'; });
  return message.substr(message.size() - std::min<std::size_t>(message.size(), 24));
}

// Files that are accepted are mutated further, and so lead deeper.
void fuzz(const Target& target, int runs, std::uint64_t seed, const std::filesystem::path& folder) {
  constexpr std::size_t kMostKept = 200;
  fmt::print("{:10}", target.name);
  std::fflush(stdout);
  const std::clock_t start = std::clock();
  for (const Sample& sample : target.samples) {
    const std::string refusal = outcome_of(target, sample, folder);
    if (!refusal.empty()) throw std::runtime_error("a sample is refused: " + refusal);
  }
  Mutator mutator(seed);
  std::vector<Sample> kept = target.samples;
  std::set<std::string> refusals;
  int accepted = 0;
  for (int run = 0; run < runs; ++run) {
    const std::vector<Sample>& pool = mutator.below(2) == 0 ? target.samples : kept;
    Sample sample = pool[mutator.below(pool.size())];
    for (std::size_t changes = 1 + mutator.below(2) * mutator.below(4); changes > 0; --changes) {
      std::size_t file = mutator.below(sample.size());
      while (sample[file].is_fixed) file = mutator.below(sample.size());
      const Sample& donor = target.samples[mutator.below(target.samples.size())];
      mutator.mutate(sample[file].bytes, donor[file % donor.size()].bytes);
    }
    const std::string refusal = outcome_of(target, sample, folder);
    if (!refusal.empty()) {
      refusals.insert(gist_of(refusal));
      continue;
    }
    ++accepted;
    (kept.size() < kMostKept ? kept.emplace_back() : kept[mutator.below(kept.size())]) = std::move(sample);
  }
  fmt::print(" {} files, {} accepted, {} kinds of refusal, {:.1f} s\n", runs, accepted, refusals.size(),
             static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
}

int run(const std::vector<std::string>& arguments) {
  const int runs = arguments.empty() ? 200 : std::stoi(arguments[0]);
  const std::uint64_t seed = arguments.size() < 2 ? 1 : std::stoull(arguments[1]);
  std::string folder = std::filesystem::temp_directory_path() / "isobit-fuzz-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make " + folder);
  fmt::print("If this stops early, the input at fault is in {}\n", folder);
  // The sanitizer prints the stack of an abort, which shows where a reader hangs.
  std::signal(SIGPROF, [](int) { std::abort(); });
  std::vector<Target> targets = file_targets();
  targets.push_back(checkpoint_target(folder));
  for (const Target& target : targets) {
    if (arguments.size() < 3 || std::ranges::count(arguments, target.name) > 0)
      fuzz(target, runs, seed, folder);
  }
  std::filesystem::remove_all(folder);
  return 0;
}

}  // namespace
}  // namespace isobit::test

int main(int count, char** arguments) {
  try {
    return isobit::test::run({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::printf("\nfailed: %s\n", error.what());
    return 1;
  }
}
