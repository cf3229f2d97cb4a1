// What NCCL's calls do once their stream has come to them.
#pragma once

#include <nccl.h>

#include "runtime/ranks.hpp"

namespace warpcamp::sim {

struct NcclCall {
  enum class Kind { send, receive, all_reduce, reduce, reduce_scatter, broadcast, all_gather };

  Kind kind;
  std::size_t count;
  ncclDataType_t type;
  std::optional<ncclRedOp_t> op;
  std::optional<int> peer;  ///< or the root
  cudaStream_t stream;

  Rows source;  ///< of no width, if this rank gives nothing
  Rows target;
  const char* name = "";
  HostTrace origin;
};

/// Throws ApiError for a type or an operation that there is not.
std::size_t element_bytes_of(const NcclCall& call);

/// The calls of a group make progress together, and it ends when each has met its counterparts.
void run_nccl_group(const std::vector<NcclCall>& calls, const Work& work);

}  // namespace warpcamp::sim
