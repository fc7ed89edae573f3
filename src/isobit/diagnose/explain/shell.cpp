#include "isobit/diagnose/explain/shell.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <csignal>
#include <deque>
#include <fstream>

#include "isobit/compute/errors.hpp"
#include "isobit/io/stopwatch.hpp"

namespace isobit::diagnose {
namespace {

// Holds back the signals that end a wait, so that sigtimedwait can take them in turn.
class HeldSignals {
 public:
  HeldSignals() {
    sigemptyset(&held);
    for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) {
      struct sigaction action{};
      // Under nohup, a hang-up must stay ignored.
      if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) sigaddset(&held, signal);
    }
    pthread_sigmask(SIG_BLOCK, &held, &before);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }

  sigset_t held{}, before{};
};

// In a process group of its own, so that one signal reaches all that it starts.
pid_t spawn(std::string script, const std::filesystem::path& log, const sigset_t& mask) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0644);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  posix_spawnattr_setsigmask(&attributes, &mask);
  std::string shell = "sh";
  std::string options = "-ec";
  char* const words[] = {shell.data(), options.data(), script.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawn(&child, "/bin/sh", &files, &attributes, words, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw RunError("cannot start /bin/sh: " + std::generic_category().message(error));
  return child;
}

}  // namespace

std::string run_shell(const std::string& script, const std::filesystem::path& log, double limit_seconds) {
  const HeldSignals signals;
  const Stopwatch watch;
  const pid_t child = spawn(script, log, signals.before);
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    const timespec pause{0, 100000000};
    const int signal = sigtimedwait(&signals.held, nullptr, &pause);
    const bool interrupted = signal > 0 && signal != SIGCHLD;
    if (!interrupted && watch.seconds() < limit_seconds) continue;
    kill(-child, SIGKILL);
    waitpid(child, &status, 0);
    if (interrupted) throw RunError("interrupted");
    return fmt::format("was stopped after {:.3g} s (see --timeout)", limit_seconds);
  }
  if (WIFSIGNALED(status)) return fmt::format("was ended by signal {}", WTERMSIG(status));
  return WEXITSTATUS(status) == 0 ? "" : fmt::format("exited with status {}", WEXITSTATUS(status));
}

std::string log_excerpt(const std::filesystem::path& log) {
  // A compiler's first error is the one that matters; otherwise the last words are.
  constexpr std::size_t kLines = 5;
  std::ifstream file(log);
  std::deque<std::string> lines;
  bool from_error = false;
  for (std::string line; !(from_error && lines.size() == kLines) && std::getline(file, line);) {
    if (!from_error && line.find("error") != std::string::npos) {
      from_error = true;
      lines.clear();
    }
    if (lines.size() == kLines) lines.pop_front();
    lines.push_back("\n    " + line.substr(0, 300));
  }
  return fmt::format("{}", fmt::join(lines, ""));
}

bool is_plain_word(const std::string& text) {
  return std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '/' || c == '.' || c == '_' || c == '-';
  });
}

WorkFolder::WorkFolder() {
  // The name goes into the user's commands, inside or outside of quotes.
  std::error_code error;
  const std::filesystem::path temporary = std::filesystem::temp_directory_path(error);
  std::string name =
      (temporary.is_absolute() && is_plain_word(temporary) ? temporary : "/tmp") / "isobit-explain-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw RunError("cannot make " + name + ": " + std::generic_category().message(errno));
  path_ = name;
}

WorkFolder::~WorkFolder() {
  std::error_code ignored;
  if (!kept_) std::filesystem::remove_all(path_, ignored);
}

}  // namespace isobit::diagnose
