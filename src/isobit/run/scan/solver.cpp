#include "isobit/run/scan/solver.hpp"

#include <algorithm>
#include <cmath>

#include "isobit/compute/extent.hpp"
#include "isobit/run/scan/crew.hpp"
#include "isobit/run/scan/output.hpp"

namespace isobit {
namespace {

// Some memory is left for what plans do not count.
constexpr double kUsableShare = 0.8;

ScanCrew crew_for(const ScanSource& source, const Plan& typical, const Device& device) {
  const auto runs = pieces<std::int64_t>(source.points.runs(), device.ranks().count());
  const auto fitting = [&](double bytes) {
    const double room = kUsableShare * static_cast<double>(device.host().available_bytes());
    return static_cast<std::int64_t>(std::clamp(room / std::max(bytes, 1.0), 1.0, static_cast<double>(runs)));
  };
  if (device.is_gpu()) {
    const std::int64_t group = std::clamp<std::int64_t>(typical.batch_runs, 1, fitting(typical.host_bytes));
    // Groups of even size, as a small last one would take as long as a full one.
    return {source, device.alone(), 1, static_cast<std::size_t>(pieces(runs, pieces(runs, group)))};
  }
  const auto workers = static_cast<int>(
      std::min<std::int64_t>(device.threads(), fitting(typical.device_bytes + typical.host_bytes)));
  const bool few_and_large =
      workers < 0.6 * std::min(device.threads(), typical.most_threads) && typical.core_seconds > 0.1;
  if (few_and_large) return {source, device.alone(), 1, 1};
  return {source, Device::cpu(), workers, 1};
}

std::vector<std::int64_t> numbers_of(const std::vector<ScanRow>& rows) {
  std::vector<std::int64_t> runs(rows.size());
  std::ranges::transform(rows, runs.begin(), &ScanRow::run);
  return runs;
}

class ScanSolver : public Solver {
 public:
  ScanSolver(const ScanPoints& points, ProblemReader read, const Plan& typical, const Device& device)
      : source_{points, std::move(read), kUsableShare * static_cast<double>(device.available_bytes())},
        ranks_(device.ranks()),
        ended_(points.runs()),
        table_(ranks_.is_first() ? points.runs() : 0),
        crew_(crew_for(source_, typical, device)) {}

  bool finished() const override { return ended_count_ == std::ssize(ended_); }
  double progress() const override {
    return (static_cast<double>(ended_count_) + under_way_) / static_cast<double>(ended_.size());
  }

  void advance(Recorder& /*recorder*/) override {
    deal();
    std::vector<ScanRow> rows = crew_.work();
    pace_ = std::max(static_cast<double>(rows.size()), 0.9 * pace_);
    collect(std::move(rows));
  }

  Value report(Recorder& recorder) override {
    if (!ranks_.is_first()) return {};
    table_.sort();
    return record_scan(source_.points, table_, recorder);
  }
  std::vector<std::string> warnings() const override { return scan_warnings(source_.points, table_); }

  void keep(Archive& archive) override {
    if (!archive.restoring()) {
      collect(crew_.settle());
      send_rows();
    }
    keep_axes(archive);
    archive.keep("ended", ended_);
    ended_count_ = std::ranges::count(ended_, 1);
    if (ranks_.is_first()) table_.keep(archive.within("table"));
    if (archive.restoring()) {
      source_.saved = archive.within("runs");
    } else {
      save_runs(archive.within("runs"));
    }
  }

 private:
  // Runs differ in cost, so each rank asks for them as it goes. It keeps some in reserve, as ranks whose
  // cores are busy are slow to meet: a share of what is left, or more if they are quick.
  void deal() {
    struct Request {
      std::int64_t runs;
      double under_way;
    };
    const std::int64_t left = std::count(ended_.begin() + next_, ended_.end(), 0);
    const std::int64_t reserve =
        std::max<std::int64_t>(left / 3 / ranks_.count(), pace_ < 0.5 ? 0 : std::llround(3 * pace_));
    const std::int64_t ahead = ranks_.count() == 1 ? left : reserve;
    std::vector<Request> requests = ranks_.gather_each(Request{crew_.room() + ahead, crew_.progress()});
    under_way_ = 0;
    for (const Request& request : requests) under_way_ += request.under_way;
    for (bool dealt = true; dealt;) {
      dealt = false;
      for (int rank = 0; rank < ranks_.count(); ++rank) {
        while (next_ < std::ssize(ended_) && ended_[next_] != 0) ++next_;
        if (next_ == std::ssize(ended_) || requests[rank].runs-- <= 0) continue;
        if (rank == ranks_.index()) crew_.add(next_);
        ++next_;
        dealt = true;
      }
    }
  }

  void collect(std::vector<ScanRow> rows) {
    constexpr std::int64_t kMostUnsent = 10'000;
    for (const std::int64_t run : ranks_.gather<std::int64_t>(numbers_of(rows))) {
      ended_[run] = 1;
      ++ended_count_;
      ++unsent_on_all_;
    }
    std::ranges::move(rows, std::back_inserter(unsent_));
    if (ranks_.count() == 1 || finished() || unsent_on_all_ > kMostUnsent) send_rows();
  }

  // The ranks take turns, which would be slow after every piece.
  void send_rows() {
    std::vector<ScanRow> rows = std::exchange(unsent_, {});
    std::vector<std::int64_t> runs = numbers_of(rows);
    unsent_on_all_ = 0;
    std::vector<std::byte> bytes;
    Archive others = Archive::into(bytes);
    for (ScanRow& row : rows) {
      if (ranks_.is_first()) {
        table_.add(row);
      } else {
        row.keep(others.within(std::to_string(row.run)));
      }
    }
    if (!ranks_.is_first()) others.keep("runs", runs);
    ranks_.funnel<std::byte>(
        [&](const Archive::Sink& sink) {
          if (!ranks_.is_first() && !rows.empty()) sink(bytes);
        },
        [&](std::span<const std::byte> sent) {
          Archive archive(sent);
          archive.keep("runs", runs);
          for (const std::int64_t run : runs) {
            ScanRow row;
            row.keep(archive.within(std::to_string(run)));
            table_.add(row);
          }
        });
  }

  // The order of the axes numbers the runs, and comparing settings does not see it.
  void keep_axes(Archive& archive) const {
    std::vector<std::string> keys;
    for (const ScanAxis& axis : source_.points.axes()) keys.push_back(axis.key);
    std::vector<std::string> saved = keys;
    archive.keep("axes", saved);
    if (saved != keys)
      throw InputError("the case is not the checkpoint's: [scan] has another order; put it back");
  }

  void save_runs(const Archive& archive) {
    std::vector<std::int64_t> mine;
    archive.save_own([&](const Archive& own) { mine = crew_.save(own); });
    std::vector<std::uint8_t> is_saved = ended_;
    for (const std::int64_t run : ranks_.gather<std::int64_t>(mine)) is_saved[run] = 1;
    // With fewer workers than before, some runs of the last checkpoint have not been taken up again.
    for (std::size_t run = 0; source_.saved && run < is_saved.size(); ++run) {
      if (is_saved[run] == 0)
        source_.saved->within(std::to_string(run)).copy_to(archive.within(std::to_string(run)));
    }
  }

  ScanSource source_;
  Ranks ranks_;
  std::vector<std::uint8_t> ended_;
  std::int64_t ended_count_ = 0;
  /// The first run that no rank has been dealt.
  std::int64_t next_ = 0;
  /// This rank's recent runs a piece.
  double pace_ = 0;
  double under_way_ = 0;
  std::vector<ScanRow> unsent_;
  std::int64_t unsent_on_all_ = 0;
  /// On the first rank.
  ScanTable table_;
  ScanCrew crew_;
};

}  // namespace

std::unique_ptr<Solver> make_scan_solver(const ScanPoints& points, ProblemReader read, const Plan& typical,
                                         const Device& device) {
  return std::make_unique<ScanSolver>(points, std::move(read), typical, device);
}

}  // namespace isobit
