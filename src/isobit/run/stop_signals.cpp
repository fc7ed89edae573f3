#include "isobit/run/stop_signals.hpp"

#include <atomic>
#include <csignal>
#include <ctime>

namespace isobit {
namespace {

std::atomic<int> first_signal = 0;
std::atomic<double> first_time = 0;

void note(int number) {
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const double now = static_cast<double>(clock.tv_sec) + 1e-9 * static_cast<double>(clock.tv_nsec);
  if (first_signal == 0) {
    first_time = now;
    first_signal = number;
  } else if (number == SIGINT && now > first_time + 1) {
    // Sooner, it is the same one again: `timeout` sends a signal to the process and to its group.
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  }
}

}  // namespace

void catch_stop_signals() {
  struct sigaction action{};
  action.sa_handler = note;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM, SIGUSR1}) sigaction(number, &action, nullptr);
  // A limit on the size of files then gives an error, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
}

int stop_signal() { return first_signal; }

}  // namespace isobit
