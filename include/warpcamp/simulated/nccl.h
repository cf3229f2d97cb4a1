// Stands in for NCCL's header when a lab's ranks run on the simulator, which defines these
// functions. It follows the public manual. docs/collectives.md says what is checked.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

// The names are NCCL's.
// NOLINTBEGIN(readability-identifier-naming)
using ncclComm_t = struct ncclComm*;

struct ncclUniqueId {
  char bytes[128];
};

// clang-format off
enum ncclResult_t {
  ncclSuccess, ncclUnhandledCudaError, ncclSystemError, ncclInternalError, ncclInvalidArgument,
  ncclInvalidUsage, ncclRemoteError, ncclInProgress
};
enum ncclRedOp_t { ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg };
enum ncclDataType_t {
  ncclInt8, ncclUint8, ncclInt32, ncclUint32, ncclInt64, ncclUint64,
  ncclFloat16, ncclFloat32, ncclFloat64, ncclBfloat16,
  ncclChar = ncclInt8, ncclInt = ncclInt32,
  ncclHalf = ncclFloat16, ncclFloat = ncclFloat32, ncclDouble = ncclFloat64
};
// clang-format on

// These have C++ linkage, so that nothing takes them for the real library's.
#pragma GCC visibility push(default)
const char* ncclGetErrorString(ncclResult_t result);
ncclResult_t ncclGetUniqueId(ncclUniqueId* id);
ncclResult_t ncclCommInitRank(ncclComm_t* comm, int ranks, ncclUniqueId id, int rank);
ncclResult_t ncclCommDestroy(ncclComm_t comm);
ncclResult_t ncclCommCount(ncclComm_t comm, int* ranks);
ncclResult_t ncclCommUserRank(ncclComm_t comm, int* rank);

ncclResult_t ncclGroupStart();
ncclResult_t ncclGroupEnd();

ncclResult_t ncclSend(const void* from, size_t count, ncclDataType_t type, int peer,
                      ncclComm_t comm, cudaStream_t stream);
ncclResult_t ncclRecv(void* to, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream);
ncclResult_t ncclAllReduce(const void* from, void* to, size_t count, ncclDataType_t type,
                           ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream);
ncclResult_t ncclReduce(const void* from, void* to, size_t count, ncclDataType_t type,
                        ncclRedOp_t op, int root, ncclComm_t comm, cudaStream_t stream);
ncclResult_t ncclReduceScatter(const void* from, void* to, size_t count, ncclDataType_t type,
                               ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream);
ncclResult_t ncclBroadcast(const void* from, void* to, size_t count, ncclDataType_t type, int root,
                           ncclComm_t comm, cudaStream_t stream);
ncclResult_t ncclAllGather(const void* from, void* to, size_t count, ncclDataType_t type,
                           ncclComm_t comm, cudaStream_t stream);

extern "C" void warpcamp_refuse_call(const char* name);
#pragma GCC visibility pop

// The rest compile, and end as `unsupported` if they are reached.
struct ncclConfig_t {
  int blocking;
};
#define NCCL_CONFIG_INITIALIZER {1}
#define NCCL_SPLIT_NOCOLOR (-1)
#define WARPCAMP_REFUSE(name)                 \
  ncclResult_t name(const auto&... /*all*/) { \
    warpcamp_refuse_call(#name);              \
    return ncclInvalidUsage;                  \
  }
// clang-format off
WARPCAMP_REFUSE(ncclAlltoAll) WARPCAMP_REFUSE(ncclBcast) WARPCAMP_REFUSE(ncclGather)
WARPCAMP_REFUSE(ncclScatter) WARPCAMP_REFUSE(ncclCommAbort) WARPCAMP_REFUSE(ncclCommCuDevice)
WARPCAMP_REFUSE(ncclCommFinalize) WARPCAMP_REFUSE(ncclCommGetAsyncError)
WARPCAMP_REFUSE(ncclCommInitAll) WARPCAMP_REFUSE(ncclCommInitRankConfig)
WARPCAMP_REFUSE(ncclCommInitRankScalable) WARPCAMP_REFUSE(ncclCommRevoke)
WARPCAMP_REFUSE(ncclCommShrink) WARPCAMP_REFUSE(ncclCommSplit) WARPCAMP_REFUSE(ncclCommRegister)
WARPCAMP_REFUSE(ncclCommDeregister) WARPCAMP_REFUSE(ncclGetVersion) WARPCAMP_REFUSE(ncclMemAlloc)
WARPCAMP_REFUSE(ncclMemFree) WARPCAMP_REFUSE(ncclRedOpCreatePreMulSum)
WARPCAMP_REFUSE(ncclRedOpDestroy)
#undef WARPCAMP_REFUSE
// clang-format on

inline const char* ncclGetLastError(ncclComm_t /*comm*/) { return ""; }
// NOLINTEND(readability-identifier-naming)
