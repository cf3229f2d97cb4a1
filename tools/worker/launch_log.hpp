// Notes the shape of each launch, since an error code does not say which value broke which limit.
// OpenACC and OpenMP launch through the driver, and fall back to the host without a word, so for
// those it watches their runtime.
#pragma once

#include "protocol/messages.hpp"

namespace warpcamp::worker {

/// Moves the launches made since the last call into `reply`.
void take_launches(Reply& reply);

/// Records that something was launched, of unknown shape.
void note_unseen_launch();

/// The launches with <<<...>>> since CUDA was last asked for its last error.
int unchecked_launches();

/// Directs offloaded loops to this worker's device. Comes before a module is loaded, since the
/// runtime reads its settings then.
void prepare_offloading();

/// Has the runtime that `library` brought with it report to the launch log.
void watch_offloading(void* library);

/// This thread's CPU time so far, less what it spent in that runtime.
double seconds_outside_offloading();

}  // namespace warpcamp::worker
