#include "isobit/run/run_folder.hpp"

#include "isobit/io/stopwatch.hpp"
#include "isobit/run/same_input.hpp"

namespace isobit {
namespace {

class NoRecorder : public Recorder {
  void array(const ArrayLayout& /*layout*/, ArrayValues /*values*/) override {}
  void table(const std::string& /*name*/, const std::vector<Column>& /*columns*/) override {}
  void text(const std::string& /*name*/, const std::string& /*lines*/) override {}
  void picture(const std::string& /*name*/, const Map& /*map*/) override {}
};

}  // namespace

RunFolder::RunFolder(std::filesystem::path path, FolderUse use, const Device& host)
    : path_(std::move(path)), use_(use), host_(host) {
  if (!use.resume) return;
  const Ranks& ranks = host.ranks();
  std::string found;
  if (ranks.is_first()) {
    results_.emplace(path_, use);
    found = find_checkpoint(path_).value_or("");
    if (!found.empty()) checkpoint_.emplace(found, true);
  }
  const std::vector<char> shared = ranks.gather<char>(found);
  if (shared.empty()) return;
  found.assign(shared.begin(), shared.end());
  require_same_file(found, host);
  if (!checkpoint_) checkpoint_.emplace(found, false);
  earlier_case_.emplace(checkpoint_->archive());
}

void RunFolder::open(const Setting& root, const Plan& plan, const Sharing& sharing) {
  host_ = sharing.device.host();
  case_ = std::make_unique<CaseRecord>(root, plan);
  if (!host_.ranks().is_first()) return;
  if (!results_) results_.emplace(path_, use_);
  results_->use_threads(host_, sharing.most_behind);
  if (earlier_case_) {
    case_->note_inputs(root, host_);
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
  host_.ranks().wait();
  if (host_.ranks().any(results_ && results_->restore(whole))) save(solver);
}

Recorder& RunFolder::recorder() {
  static NoRecorder none;
  if (results_) return *results_;
  return none;
}

void RunFolder::save_state(Solver& solver, Archive::Sink sink) {
  if (unnoted_) case_->note_inputs(*unnoted_, host_);
  unnoted_.reset();
  const Archive whole(std::move(sink), host_.ranks());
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
