// Notes the shape of each launch, since an error code does not say which value broke which limit.
#pragma once

#include "protocol/messages.hpp"

namespace warpcamp::worker {

/// Moves the launches made since the last call into `reply`.
void take_launches(Reply& reply);

/// Records that something was launched, of unknown shape.
void note_unseen_launch();

/// The launches with <<<...>>> since CUDA was last asked for its last error.
int unchecked_launches();

}  // namespace warpcamp::worker
