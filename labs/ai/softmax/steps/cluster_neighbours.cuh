// How the blocks of a cluster meet, and find each other's shared memory. Each function is one PTX
// instruction of compute capability 9.0.
#pragma once

/// The first half of a barrier for all threads of the cluster. It does not wait.
__device__ inline void cluster_arrive() { asm volatile("barrier.cluster.arrive;" ::: "memory"); }

/// The second half: waits until all have arrived. What they wrote before that can then be read.
/// A thread must call the two in turn.
__device__ inline void cluster_wait() { asm volatile("barrier.cluster.wait;" ::: "memory"); }

/// The address of the same shared variable in block number `rank` of the cluster.
template <class T>
__device__ const T* in_block(const T* shared, unsigned rank) {
  const T* remote = nullptr;
  asm("mapa.u64 %0, %1, %2;" : "=l"(remote) : "l"(shared), "r"(rank));
  return remote;
}
