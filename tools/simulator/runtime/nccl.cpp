// NCCL's functions, which check their arguments and queue a group of calls as one task.
#include "runtime/copies.hpp"
#include "runtime/nccl_calls.hpp"

using namespace warpcamp::sim;

namespace {

// Each thread has its own.
struct NcclGroup {
  int depth = 0;
  HostTrace origin;
  std::vector<NcclCall> calls;
  Task task;
};

thread_local NcclGroup nccl_group;

ncclResult_t nccl(const std::function<void()>& body, const char* name = __builtin_FUNCTION()) {
  library_call(body, name);
  return ncclSuccess;
}

void require_communicator(ncclComm_t comm) {
  if (comm == nullptr || comm != runtime().communicator)
    reject("the communicator was never made, or has been destroyed");
}

// A group waits for all its streams, and they all wait for it.
void submit_group() {
  auto [depth, origin, calls, task] = std::exchange(nccl_group, {});
  if (calls.empty()) return;
  Stream& first = queue().stream(calls.front().stream);
  std::vector<Stream*> others;
  for (const NcclCall& call : calls) {
    task.work.bytes += call.source.width;
    Stream& stream = queue().stream(call.stream);
    if (&stream == &first) continue;
    if (stream.capture || first.capture)
      report_unsupported_call("capturing a group of NCCL's that has several streams");
    queue().begin_work(stream);
    first.clock.join(stream.clock);
    others.push_back(&stream);
  }
  task.work.kind = Work::Kind::exchange;
  task.run = [all = std::move(calls)](const WorkPointer& work) { run_nccl_group(all, *work); };
  queue().submit(first, std::move(task));
  for (Stream* stream : others) {
    stream->clock.join(first.clock);
    queue().end_work(*stream);
  }
}

// How many times `count` elements a call takes from this rank, and gives to it.
std::pair<int, int> shares_of(const NcclCall& call) {
  using enum NcclCall::Kind;
  const int at_root = call.peer == ranks().own() ? 1 : 0;
  switch (call.kind) {
    case send:
      return {1, 0};
    case receive:
      return {0, 1};
    case reduce:
      return {1, at_root};
    case broadcast:
      return {at_root, 1};
    case reduce_scatter:
      return {ranks().count(), 1};
    case all_gather:
      return {1, ranks().count()};
    default:
      return {1, 1};
  }
}

ncclResult_t add_call(NcclCall call, const void* from, void* to, ncclComm_t comm,
                      const char* name = __builtin_FUNCTION()) {
  const auto add = [&] {
    require_communicator(comm);
    if (call.peer && (*call.peer < 0 || *call.peer >= ranks().count())) {
      reject(format_text("there is no rank {} among {}", *call.peer, ranks().count()),
             "NCCL has no rank that means nobody. Leave the call out where there is no neighbour.");
    }
    if (call.count > UINT32_MAX) reject(format_text("its count is {}", s64(call.count)));
    const std::size_t bytes = call.count * element_bytes_of(call);
    const auto [taken, given] = shares_of(call);
    call.source = bytes_at(from, taken * bytes);
    call.target = bytes_at(to, given * bytes);
    require_buffer(nccl_group.task, call.source, "send buffer", false);
    require_buffer(nccl_group.task, call.target, "receive buffer", true);
    call.name = name;
    call.origin = call_site();
    nccl_group.calls.push_back(std::move(call));
    if (nccl_group.depth == 0) submit_group();
  };
  return nccl(add, name);
}

}  // namespace

void warpcamp::sim::require_no_open_group() {
  if (nccl_group.depth == 0) return;
  reporter().report({FindingKind::api_error, "This ncclGroupStart has no ncclGroupEnd.",
                     "The calls of a group are queued only when it ends.",
                     nccl_group.origin.user_line()});
}

const char* ncclGetErrorString(ncclResult_t result) {
  return result == ncclSuccess ? "no error" : "an error in NCCL";
}

// The ranks know each other already.
ncclResult_t ncclGetUniqueId(ncclUniqueId* id) {
  return nccl([&] { out(id) = {}; });
}

ncclResult_t ncclCommInitRank(ncclComm_t* comm, int count, ncclUniqueId /*id*/, int rank) {
  return nccl([&] {
    if (runtime().communicator != nullptr) report_unsupported_call("a second communicator");
    if (count != ranks().count() || rank != ranks().own())
      report_unsupported_call("a communicator that numbers the ranks anew");
    meet_all({"ncclCommInitRank"});
    runtime().communicator = out(comm) = reinterpret_cast<ncclComm_t>(&ranks());
  });
}

ncclResult_t ncclCommDestroy(ncclComm_t comm) {
  return nccl([&] {
    require_communicator(comm);
    runtime().communicator = nullptr;
  });
}

ncclResult_t ncclCommCount(ncclComm_t comm, int* count) {
  return nccl([&] {
    require_communicator(comm);
    out(count) = ranks().count();
  });
}

ncclResult_t ncclCommUserRank(ncclComm_t comm, int* rank) {
  return nccl([&] {
    require_communicator(comm);
    out(rank) = ranks().own();
  });
}

ncclResult_t ncclGroupStart() {
  return nccl([] {
    if (nccl_group.depth++ == 0) nccl_group.origin = call_site();
  });
}

ncclResult_t ncclGroupEnd() {
  return nccl([] {
    if (nccl_group.depth == 0) reject("no group has been started");
    if (--nccl_group.depth == 0) submit_group();
  });
}

ncclResult_t ncclSend(const void* from, size_t count, ncclDataType_t type, int peer,
                      ncclComm_t comm, cudaStream_t stream) {
  return add_call({NcclCall::Kind::send, count, type, {}, peer, stream}, from, nullptr, comm);
}

ncclResult_t ncclRecv(void* to, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream) {
  return add_call({NcclCall::Kind::receive, count, type, {}, peer, stream}, nullptr, to, comm);
}

ncclResult_t ncclAllReduce(const void* from, void* to, size_t count, ncclDataType_t type,
                           ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream) {
  return add_call({NcclCall::Kind::all_reduce, count, type, op, {}, stream}, from, to, comm);
}

ncclResult_t ncclReduce(const void* from, void* to, size_t count, ncclDataType_t type,
                        ncclRedOp_t op, int root, ncclComm_t comm, cudaStream_t stream) {
  return add_call({NcclCall::Kind::reduce, count, type, op, root, stream}, from, to, comm);
}

ncclResult_t ncclReduceScatter(const void* from, void* to, size_t count, ncclDataType_t type,
                               ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream) {
  return add_call({NcclCall::Kind::reduce_scatter, count, type, op, {}, stream}, from, to, comm);
}

ncclResult_t ncclBroadcast(const void* from, void* to, size_t count, ncclDataType_t type, int root,
                           ncclComm_t comm, cudaStream_t stream) {
  return add_call({NcclCall::Kind::broadcast, count, type, {}, root, stream}, from, to, comm);
}

ncclResult_t ncclAllGather(const void* from, void* to, size_t count, ncclDataType_t type,
                           ncclComm_t comm, cudaStream_t stream) {
  return add_call({NcclCall::Kind::all_gather, count, type, {}, {}, stream}, from, to, comm);
}
