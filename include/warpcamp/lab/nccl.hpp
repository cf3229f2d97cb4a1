// For labs whose ranks call NCCL.
#pragma once

#include <nccl.h>

#include <source_location>
#include <stdexcept>
#include <string>

#include <warpcamp/error.hpp>
#include <warpcamp/lab/ranks.hpp>

namespace warpcamp {

/// Throws unless `result` is ncclSuccess.
inline void check(ncclResult_t result,
                  std::source_location where = std::source_location::current()) {
  if (result == ncclSuccess) return;
  throw std::runtime_error(std::string(where.file_name()) + ':' + std::to_string(where.line()) +
                           ": " + ncclGetErrorString(result));
}

}  // namespace warpcamp

namespace lab {

/// The communicator of all ranks. The first call makes it, which takes seconds and waits for all
/// of them. Do not destroy it.
inline ncclComm_t communicator() {
  static ncclComm_t comm = nullptr;
  if (comm != nullptr) return comm;
  ncclUniqueId id{};
  if (warpcamp_rank() == 0) warpcamp::check(ncclGetUniqueId(&id));
  warpcamp_share_id(&id, sizeof id);
  warpcamp::check(ncclCommInitRank(&comm, warpcamp_rank_count(), id, warpcamp_rank()));
  return comm;
}

}  // namespace lab
