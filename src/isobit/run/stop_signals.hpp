#pragma once

namespace isobit {

/// From now on SIGINT, SIGTERM and SIGUSR1 are noted instead of ending the process. SIGINT still ends it
/// if it comes again a second later or more.
void catch_stop_signals();

/// The first that came, or 0.
int stop_signal();

}  // namespace isobit
