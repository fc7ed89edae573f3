#pragma once

/// Why this build cannot run on this processor, or null if it can. Python calls it through ctypes.
extern "C" [[gnu::visibility("default")]] const char* isobit_processor_problem();
