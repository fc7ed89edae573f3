#include "checkpoints.hpp"

#include <algorithm>

#include "isobit/io/text_file.hpp"
#include "isobit/run/driver.hpp"
#include "isobit/run/run_folder.hpp"

namespace isobit::test {
namespace {

using Path = std::filesystem::path;

// The checksum refuses every mutation. So most samples hold only the body of their checkpoint, under this
// name, and it is stamped afresh.
constexpr const char* kBody = "body";

// Each is a case and its settings.
std::vector<std::vector<std::string>> short_runs() {
  return {
      {"tests/fuzz/seeds/scan.toml"},
      {"examples/surface/zgb.toml", "lattice.size=[12, 9]", "run={ time = 2 }", "output={ interval = 1 }"},
      {"examples/surface/two_sites.toml", "lattice.size=[20, 15]", "run.time=0.1", "output={ interval = 1 }"},
      {"examples/advection/swirl.toml", "grid.size=[8, 8]"},
      {"examples/reactor/twigl.toml", "geometry.mesh=32", "transient.end=0.01"}};
}

Setting case_of(const std::vector<std::string>& run) {
  return load_case(run[0], {run.begin() + 1, run.end()});
}

// As `isobit run --resume` does, up to the first step.
void restore(const Setting& given, const Path& folder) {
  if (exists(folder / kBody)) {
    CheckpointWriter writer(folder / kCheckpointFile, Device::cpu(), 0);
    const std::string body = read_text_file(folder / kBody);
    writer.write(std::as_bytes(std::span(body)));
    writer.commit(false);
  }
  RunFolder results(folder, {.resume = true}, Device::cpu());
  const std::optional<CaseRecord>& earlier = results.earlier_case();
  const std::unique_ptr<Problem> problem = read_problem(earlier ? earlier->resumed(given) : given);
  results.open(given, problem->plan(), {Device::cpu()});
  results.restore(*problem->start(Device::cpu(1)));
}

std::string body_of(const Path& checkpoint) {
  std::string body;
  const CheckpointReader reader(checkpoint, true);
  reader.archive().copy_to(Archive([&](std::span<const std::byte> bytes) {
    body.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }));
  return body;
}

}  // namespace

Target checkpoint_target(const Path& scratch) {
  // The first file's name is the index of the run.
  Target target{"checkpoint", [](const Path& first) {
                  restore(case_of(short_runs()[std::stoul(first.filename())]), first.parent_path());
                }};
  for (std::size_t index = 0; index < short_runs().size(); ++index) {
    std::filesystem::remove_all(scratch);
    run_case(case_of(short_runs()[index]),
             {.device = {.kind = DeviceRequest::Kind::kCpu, .threads = 1}, .folder = scratch});
    Sample sample{{.name = std::to_string(index), .is_fixed = true}};
    for (const Path& path : sorted_files(scratch))
      sample.push_back({path.filename(), read_text_file(path), path.filename() != kCheckpointFile});
    if (index == 0) target.samples.push_back(sample);
    *std::ranges::find(sample, kCheckpointFile, &SampleFile::name) = {kBody,
                                                                      body_of(scratch / kCheckpointFile)};
    target.samples.push_back(std::move(sample));
  }
  return target;
}

}  // namespace isobit::test
