#include "isobit/compute/mpi_transport.hpp"

#include <sched.h>

#include <limits>
#include <thread>

#include "isobit/compute/errors.hpp"

// Requests are completed in other functions than those that start them, which the analyser cannot follow.
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)
namespace isobit {
namespace {

constexpr int kData = 0;
constexpr int kNotice = 1;
constexpr int kNote = 2;
constexpr int kOutboxBytes = 1024 * (sizeof(Note) + MPI_BSEND_OVERHEAD);
// Seconds. Most failures strike all ranks, which can then end in good order.
constexpr double kPatience = 2;

// MPI counts in ints.
template <class Byte, class Start>
void in_messages(std::span<Byte> bytes, const Start& start) {
  constexpr std::size_t kLongest = std::size_t{1} << 30;
  for (std::size_t done = 0; done < bytes.size(); done += kLongest)
    start(bytes.data() + done, static_cast<int>(std::min(kLongest, bytes.size() - done)));
}

// MPI's own waiting would keep a core busy.
bool done_within(MPI_Request& request, double seconds) {
  const double limit = MPI_Wtime() + seconds;
  int done = 0;
  for (MPI_Test(&request, &done, MPI_STATUS_IGNORE); done == 0 && MPI_Wtime() < limit;
       MPI_Test(&request, &done, MPI_STATUS_IGNORE)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return done != 0;
}

// The cause, such as a missing file, may be found on that node alone.
std::string with_origin(const std::string& message, int rank) {
  if (message.empty()) return message;
  std::array<char, MPI_MAX_PROCESSOR_NAME> node{};
  int length = 0;
  MPI_Get_processor_name(node.data(), &length);
  return message + " (on rank " + std::to_string(rank) + ", node " + node.data() + ")";
}

}  // namespace

MpiTransport::MpiTransport() : outbox_(kOutboxBytes) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &index_);
  MPI_Comm_size(MPI_COMM_WORLD, &count_);
  MPI_Buffer_attach(outbox_.data(), kOutboxBytes);
  survey_node();
  listen();
}

void MpiTransport::survey_node() {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &index_on_node_);
  MPI_Comm_size(node, &on_node_);
  cpu_set_t mine{};
  sched_getaffinity(0, sizeof mine, &mine);
  std::vector<cpu_set_t> all(on_node_);
  MPI_Allgather(&mine, sizeof mine, MPI_BYTE, all.data(), sizeof mine, MPI_BYTE, node);
  MPI_Comm_free(&node);
  sharing_cores_ = 0;
  for (cpu_set_t& cores : all) {
    CPU_AND(&cores, &cores, &mine);
    if (CPU_COUNT(&cores) > 0) ++sharing_cores_;
  }
  sharing_cores_ = std::max(sharing_cores_, 1);
}

void MpiTransport::listen() {
  if (index_ == 0 && notices_ < count_ - 1)
    MPI_Irecv(&notice_, sizeof notice_, MPI_BYTE, MPI_ANY_SOURCE, kNotice, MPI_COMM_WORLD, &listening_);
}

void MpiTransport::take_notice() {
  if (failure_.status == 0) failure_ = {notice_.status, notice_.message.data()};
  ++notices_;
  listen();
}

void MpiTransport::exchange(std::span<const Send> sends, std::span<const Receive> receives,
                            const Chore& meanwhile) {
  std::vector<MPI_Request> requests{listening_};
  for (const Receive& receive : receives) {
    in_messages(receive.bytes, [&](void* bytes, int count) {
      MPI_Irecv(bytes, count, MPI_BYTE, receive.from, kData, MPI_COMM_WORLD, &requests.emplace_back());
    });
  }
  for (const Send& send : sends) {
    in_messages(send.bytes, [&](const void* bytes, int count) {
      MPI_Isend(bytes, count, MPI_BYTE, send.to, kData, MPI_COMM_WORLD, &requests.emplace_back());
    });
  }
  for (bool has_more = static_cast<bool>(meanwhile); has_more; has_more = meanwhile()) {
    // A long message moves only while MPI is being called.
    int done = 0;
    for (MPI_Request request : requests) MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
  }
  for (std::size_t open = requests.size() - 1; open > 0 && failure_.status == 0;) {
    int done = 0;
    MPI_Waitany(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUS_IGNORE);
    if (done > 0) {
      --open;
      continue;
    }
    listening_ = MPI_REQUEST_NULL;
    take_notice();
    requests[0] = listening_;
  }
  if (failure_.status == 0) return;
  // A rank that has only come sooner to an end that awaits all has sent its part.
  if (std::all_of(requests.begin() + 1, requests.end(),
                  [](MPI_Request& request) { return done_within(request, kPatience); })) {
    return;
  }
  broken_ = true;
  throw RunError(failure_.message);
}

void MpiTransport::post(int to, const Note& note) {
  MPI_Bsend(&note, sizeof note, MPI_BYTE, to, kNote, MPI_COMM_WORLD);
}

std::optional<Note> MpiTransport::take_note(bool waits) {
  if (awaiting_note_ == MPI_REQUEST_NULL)
    MPI_Irecv(&note_, sizeof note_, MPI_BYTE, MPI_ANY_SOURCE, kNote, MPI_COMM_WORLD, &awaiting_note_);
  while (failure_.status == 0) {
    int done = 0;
    MPI_Test(&awaiting_note_, &done, MPI_STATUS_IGNORE);
    if (done != 0) return note_;
    if (listening_ != MPI_REQUEST_NULL) MPI_Test(&listening_, &done, MPI_STATUS_IGNORE);
    if (done != 0) take_notice();
    if (done == 0 && !waits) return {};
  }
  broken_ = true;
  throw RunError(failure_.message);
}

void MpiTransport::finalize() {
  if (awaiting_note_ != MPI_REQUEST_NULL) MPI_Cancel(&awaiting_note_);
  MPI_Wait(&awaiting_note_, MPI_STATUS_IGNORE);
  MPI_Finalize();
}

int MpiTransport::conclude(const Ending& mine, const std::function<void(const Ending&)>& show) {
  constexpr double kForEver = std::numeric_limits<double>::infinity();
  if (index_ != 0) {
    notice_.status = mine.status;
    with_origin(mine.message, index_).copy(notice_.message.data(), notice_.message.size() - 1);
    MPI_Send(&notice_, sizeof notice_, MPI_BYTE, 0, kNotice, MPI_COMM_WORLD);
    MPI_Request release = MPI_REQUEST_NULL;
    MPI_Irecv(nullptr, 0, MPI_BYTE, 0, kNotice, MPI_COMM_WORLD, &release);
    done_within(release, kForEver);
    finalize();
    return 0;  // A launcher would answer a failure by killing the first rank.
  }
  while (mine.status == 0 && failure_.status == 0 && notices_ < count_ - 1 &&
         done_within(listening_, kForEver))
    take_notice();
  const Ending ending = mine.status == 0 || broken_ ? failure_ : mine;
  show(ending);
  while (!broken_ && notices_ < count_ - 1 && done_within(listening_, kPatience)) take_notice();
  if (broken_ || notices_ < count_ - 1) MPI_Abort(MPI_COMM_WORLD, ending.status);
  for (int rank = 1; rank < count_; ++rank) MPI_Send(nullptr, 0, MPI_BYTE, rank, kNotice, MPI_COMM_WORLD);
  finalize();
  return ending.status;
}

}  // namespace isobit
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
