#pragma once

#include <mpi.h>

#include <array>
#include <vector>

#include "isobit/compute/launched_ranks.hpp"

namespace isobit {

/// MPI, from its start to its end. Every other rank sends the first a notice of how it ended, and the first
/// listens for those whenever it waits, so that a failure cannot leave the rest waiting for ever.
class MpiTransport : public Transport {
 public:
  MpiTransport();
  MpiTransport(const MpiTransport&) = delete;
  MpiTransport& operator=(const MpiTransport&) = delete;

  Ranks ranks() { return {*this, index_, count_, on_node_}; }
  int index_on_node() const { return index_on_node_; }
  /// The ranks that may run on any of this one's cores, itself included.
  int sharing_cores() const { return sharing_cores_; }

  void exchange(std::span<const Send> sends, std::span<const Receive> receives,
                const Chore& meanwhile) override;
  void post(int to, const Note& note) override;
  std::optional<Note> take_note(bool waits) override;
  /// As LaunchedRanks::conclude.
  int conclude(const Ending& mine, const std::function<void(const Ending&)>& show);

 private:
  struct Notice {
    int status = 0;
    std::array<char, 4092> message{};
  };

  void survey_node();
  void listen();
  /// Takes the notice that has come, and listens for the next.
  void take_notice();
  void finalize();

  int index_ = 0;
  int count_ = 1;
  int index_on_node_ = 0;
  int on_node_ = 1;
  int sharing_cores_ = 1;

  /// Where MPI keeps the notes that have yet to leave.
  std::vector<std::byte> outbox_;
  Note note_;
  MPI_Request awaiting_note_ = MPI_REQUEST_NULL;

  Notice notice_;
  MPI_Request listening_ = MPI_REQUEST_NULL;
  int notices_ = 0;
  /// The first that another rank has reported.
  Ending failure_;
  /// An exchange was left undone, after which MPI can only be aborted.
  bool broken_ = false;
};

}  // namespace isobit
