// Happens-before within a launch. Where the memory model is stricter than the hardware and than
// common practice, this follows the practice: any strong read acquires, and a warp's lanes share
// what they have acquired or released.
#pragma once

#include "machine/state.hpp"

namespace warpcamp::sim {

/// A barrier of all the block's threads has completed.
void sync_block(const Context& context);

/// __syncwarp.
void sync_lanes(const Context& context, Mask lanes);

/// The lanes have met in a shuffle or vote. That is no fence, but their earlier loads are over.
void meet(const Context& context, Mask lanes);

/// Adds all that the warp has done or learnt to what a partial barrier will pass on.
void arrive_with_warp(const Context& context, Knowledge& knowledge);

void fence(const Context& context, bool block_scope);

/// A strong write passes on what its warp has released; a strong read picks that up.
void publish(const Context& context, const Lanes& addresses);
void acquire(const Context& context, const Lanes& addresses);

/// Whether `earlier`, by another thread, happens before what `lane` does now.
bool happens_before(const Context& context, const Access& earlier, int lane);

}  // namespace warpcamp::sim
