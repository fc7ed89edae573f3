#pragma once

#include "isobit/surface/engines/engine.hpp"

// The engines among which make_engine chooses.
namespace isobit::surface {

/// The definition of the asynchronous mode: every trial of the whole lattice in turn.
std::unique_ptr<Engine> make_serial_engine(const System& system, Buffer<State> states, Tick now);

std::unique_ptr<Engine> make_thread_engine(const System& system, const Device& device, Buffer<State> states,
                                           Tick now, const Schedule& schedule);

/// In CUDA builds only.
std::unique_ptr<Engine> make_gpu_engine(const System& system, const Device& device, Buffer<State> states,
                                        Tick now, const Schedule& schedule);

}  // namespace isobit::surface
