#include "isobit/surface/rules/tickets.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace isobit::surface {
namespace {

constexpr std::int64_t kTickets = std::int64_t{1} << 32;

double fair_share(const Program& program, std::size_t process) {
  return program.processes[process].rate / program.trial_rate * kTickets;
}

// Shares rounded down after adding `lift`. The largest takes up the difference.
std::vector<std::int64_t> rounded_shares(const Program& program, double lift) {
  std::vector<std::int64_t> tickets(program.processes.size());
  for (std::size_t process = 0; process < tickets.size(); ++process) {
    tickets[process] = static_cast<std::int64_t>(fair_share(program, process) + lift);
  }
  *std::ranges::max_element(tickets) +=
      kTickets - std::accumulate(tickets.begin(), tickets.end(), std::int64_t{0});
  return tickets;
}

std::vector<AliasColumn> alias_table(std::vector<std::int64_t> tickets) {
  tickets.resize(std::bit_ceil(std::max<std::size_t>(tickets.size(), 2)));
  const auto columns = static_cast<std::uint32_t>(tickets.size());
  const std::int64_t height = kTickets / columns;
  std::vector<std::uint32_t> poor;
  std::vector<std::uint32_t> rich;
  for (std::uint32_t column = 0; column < columns; ++column)
    (tickets[column] < height ? poor : rich).push_back(column);
  std::vector<AliasColumn> table(columns);
  while (!poor.empty()) {
    const std::uint32_t column = poor.back();
    const std::uint32_t donor = rich.back();
    poor.pop_back();
    table[column] = {static_cast<std::uint32_t>(column * height + tickets[column]), column | donor << 16};
    tickets[donor] -= height - tickets[column];
    if (tickets[donor] < height) {
      rich.pop_back();
      poor.push_back(donor);
    }
  }
  for (const std::uint32_t column : rich) table[column] = {0, column | column << 16};
  return table;
}

}  // namespace

void deal_tickets(Program& program) {
  std::vector<std::int64_t> tickets = rounded_shares(program, 0.5);
  bool close = true;
  for (std::size_t process = 0; process < tickets.size(); ++process) {
    const double share = fair_share(program, process);
    close = close && std::fabs(static_cast<double>(tickets[process]) - share) < 0x1p-26 * share;
  }
  if (!close) {
    static_assert(kMostProcesses < kTickets >> 17, "the spare tickets must cover rounding all shares up");
    program.trial_rate *= 1 + 0x1p-16;
    tickets = rounded_shares(program, 1);
    for (std::size_t process = 0; process < tickets.size(); ++process) {
      program.processes[process].scale *=
          fair_share(program, process) / static_cast<double>(tickets[process]);
    }
  }
  program.alias = alias_table(tickets);
}

}  // namespace isobit::surface
