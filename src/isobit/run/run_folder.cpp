#include "isobit/run/run_folder.hpp"

#include "isobit/io/stopwatch.hpp"

namespace isobit {
namespace {

class NoRecorder : public Recorder {
  void array(const ArrayLayout& /*layout*/, ArrayValues /*values*/) override {}
  void table(const std::string& /*name*/, const std::vector<Column>& /*columns*/) override {}
  void text(const std::string& /*name*/, const std::string& /*lines*/) override {}
  void picture(const std::string& /*name*/, const Map& /*map*/) override {}
};

}  // namespace

RunFolder::RunFolder(std::filesystem::path path, FolderUse use, const Ranks& ranks)
    : path_(std::move(path)), use_(use), ranks_(ranks) {
  if (!use.resume) return;
  std::string found;
  if (ranks.is_first()) {
    results_.emplace(path_, use);
    found = find_checkpoint(path_).value_or("");
    if (!found.empty()) checkpoint_.emplace(found, true);
  }
  const std::vector<char> shared = ranks.gather<char>(found);
  if (!checkpoint_ && !shared.empty()) checkpoint_.emplace(std::string(shared.begin(), shared.end()), false);
  if (checkpoint_) earlier_case_.emplace(checkpoint_->archive());
}

void RunFolder::open(const Setting& root, const Plan& plan, const Device& device) {
  ranks_ = device.ranks();
  case_ = std::make_unique<CaseRecord>(root, plan);
  if (!ranks_.is_first()) return;
  if (!results_) results_.emplace(path_, use_);
  // Not both, as threads that wait for the next array would hold up the one that writes behind.
  if (device.is_gpu()) {
    results_->write_behind();
  } else {
    results_->hash_beside(device);
  }
  if (earlier_case_) {
    case_->note_inputs(root);
    case_->require_inputs_of(*earlier_case_, root);
  } else {
    unnoted_ = root;
  }
}

void RunFolder::restore(Solver& solver) {
  if (!checkpoint_) return;
  const Archive whole = checkpoint_->archive();
  Archive state = whole.within("solver");
  solver.keep(state);
  // No file is touched unless every rank could restore.
  ranks_.wait();
  if (ranks_.any(results_ && results_->restore(whole))) save(solver);
}

Recorder& RunFolder::recorder() {
  static NoRecorder none;
  if (results_) return *results_;
  return none;
}

void RunFolder::save_state(Solver& solver, Archive::Sink sink) {
  if (unnoted_) case_->note_inputs(*unnoted_);
  unnoted_.reset();
  const Archive whole(std::move(sink), ranks_);
  case_->note_settled(solver.settled(), earlier_case_);
  case_->keep(whole);
  Archive state = whole.within("solver");
  solver.keep(state);
}

void RunFolder::save(Solver& solver) {
  const Stopwatch watch;
  save_state(solver, results_ ? results_->begin_checkpoint() : nullptr);
  if (results_) results_->commit_checkpoint();
  seconds_ += watch.seconds();
}

void RunFolder::begin_report(Solver& solver, bool checkpoint) {
  const Stopwatch watch;
  Archive::Sink sink = results_ ? results_->begin_report(checkpoint) : nullptr;
  if (checkpoint) save_state(solver, std::move(sink));
  seconds_ += watch.seconds();
}

}  // namespace isobit
