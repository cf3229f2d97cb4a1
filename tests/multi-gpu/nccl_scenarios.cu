// Right and wrong uses of NCCL. libraries_test.cpp says what each must give.
#include <nccl.h>

#include "ranks_program.hpp"

namespace {

ncclComm_t comm;
cudaStream_t stream;
cudaStream_t other;
float* mine;  // rank + 1, then 10 and 100 times that
float* result;

void prepare() {
  ncclCommInitRank(&comm, ranks, {}, rank);
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  const auto one = static_cast<float>(rank + 1);
  const std::array values = {one, 10 * one, 100 * one};
  cudaMalloc(&mine, sizeof values);
  cudaMalloc(&result, sizeof values);
  cudaMemcpy(mine, values.data(), sizeof values, cudaMemcpyHostToDevice);
  cudaDeviceSynchronize();
}

void send(int to, cudaStream_t in = stream) { ncclSend(mine, 1, ncclFloat, to, comm, in); }
void receive(int from) { ncclRecv(result, 1, ncclFloat, from, comm, stream); }
void reduce(ncclRedOp_t op) { ncclAllReduce(mine, result, 3, ncclFloat, op, comm, stream); }

void shift(cudaStream_t sending = stream) {
  ncclGroupStart();
  send(next, sending);
  receive(previous);
  ncclGroupEnd();
}

void collectives() {
  for (const ncclRedOp_t op : {ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg}) {
    reduce(op);
    show(result, 1);
  }
  ncclReduceScatter(mine, result, 1, ncclFloat, ncclSum, comm, stream);
  show(result, 1);
  ncclAllGather(mine, result, 1, ncclFloat, comm, stream);
  show(result, 3);
  ncclBroadcast(mine, result, 3, ncclFloat, 2, comm, stream);
  ncclReduce(mine, result, 1, ncclFloat, ncclSum, 1, comm, stream);
  show(result, 2);
}

void ordered_without_group() {
  rank == 0 ? send(next) : receive(previous);
  rank == 0 ? receive(previous) : send(next);
  show(result, 1);
}

// Rank 0 needs its earlier call to run, although it waits only for the later one.
void waits_for_later_call() {
  if (rank == 0) send(1, other);
  if (rank == 1) receive(0);
  reduce(ncclSum);
  cudaStreamSynchronize(stream);
  show(result, 1);
}

void group_of_two_streams() {
  shift(other);
  cudaMemsetAsync(mine, 0, sizeof(float), stream);
  cudaMemcpyAsync(result + 1, result, sizeof(float), cudaMemcpyDeviceToDevice, other);
  show(result, 2);
}

void replayed_graph() {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  ncclAllReduce(mine, mine, 1, ncclFloat, ncclSum, comm, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph);
  for (int time = 0; time < 2; ++time) cudaGraphLaunch(executable, stream);
  show(mine, 1);
}

void used_inside_group() {
  ncclGroupStart();
  shift();
  cudaStreamSynchronize(stream);
  ncclGroupEnd();
  cudaMemsetAsync(result, 0, sizeof(float), other);
}

void receives_into_source() {
  result = mine;
  shift();
}

void returns_after_error() {
  if (rank != 2 || cudaSetDevice(9) == cudaSuccess) reduce(ncclSum);
}

const std::map<std::string, void (*)()> scenarios = {
    {"collectives", collectives},
    {"ordered-without-group", ordered_without_group},
    {"waits-for-later-call", waits_for_later_call},
    {"group-of-two-streams", group_of_two_streams},
    {"replayed-graph", replayed_graph},
    {"used-inside-group", used_inside_group},
    {"receives-into-source", receives_into_source},
    {"returns-after-error", returns_after_error},
    {"no-group", [] { send(next), receive(previous); }},
    {"other-operation", [] { reduce(rank == 2 ? ncclMax : ncclSum); }},
    {"other-order", [] { rank == 0 ? (shift(), reduce(ncclSum)) : (reduce(ncclSum), shift()); }},
    {"open-group", [] { ncclGroupStart(); }},
    {"no-such-rank", [] { send(rank - 1); }},
    {"host-buffer", [] { ncclSend(&rank, 1, ncclInt, next, comm, stream); }},
    {"count-in-bytes", [] { ncclSend(mine, 12, ncclFloat, next, comm, stream); }},
    {"split", [] { ncclCommSplit(comm, 0, 0, &comm, nullptr); }},
};

}  // namespace

int main(int /*argc*/, char** argv) { return run_as_ranks(prepare, scenarios.at(argv[1])); }
