// For labs whose ranks call NVSHMEM.
#pragma once

#include <nvshmem.h>
#include <nvshmemx.h>

#include <stdexcept>
#include <string>

#include <warpcamp/lab/ranks.hpp>

namespace lab {

/// Throws unless `status`, from the NVSHMEM function `name`, is 0.
inline void check_nvshmem(int status, const char* name) {
  if (status != 0) throw std::runtime_error(name + (" gave status " + std::to_string(status)));
}

/// Comes before any other call of NVSHMEM, on all ranks. The first time it takes seconds, and after
/// that it does nothing. Leave nvshmem_finalize out.
inline void start_nvshmem() {
  static bool has_started = false;
  if (has_started) return;
  nvshmemx_uniqueid_t id = NVSHMEMX_UNIQUEID_INITIALIZER;
  if (warpcamp_rank() == 0) check_nvshmem(nvshmemx_get_uniqueid(&id), "nvshmemx_get_uniqueid");
  warpcamp_share_id(&id, sizeof id);
  nvshmemx_init_attr_t attributes = NVSHMEMX_INIT_ATTR_INITIALIZER;
  nvshmemx_set_attr_uniqueid_args(warpcamp_rank(), warpcamp_rank_count(), &id, &attributes);
  check_nvshmem(nvshmemx_init_attr(NVSHMEMX_INIT_WITH_UNIQUEID, &attributes), "nvshmemx_init_attr");
  has_started = true;
}

}  // namespace lab
