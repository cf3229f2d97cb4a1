// The driver's streams and events, which are the runtime's.
#include "runtime/driver.hpp"

using namespace warpcamp::sim;

// A stream of their own stands for the whole context.
CUresult cuCtxWaitEvent(CUcontext context, CUevent event) {
  return driver_api([&] {
    queue().precede_device({.clock = runtime().events[event].clock}, device_of(context));
  });
}

CUresult cuCtxRecordEvent(CUcontext context, CUevent event) {
  return driver_api([&] {
    cudaStream_t stream = nullptr;
    pass_on(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    queue().follow_device(queue().stream(stream), device_of(context));
    pass_on(cudaEventRecord(event, stream));
    pass_on(cudaStreamDestroy(stream));
  });
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  return driver_api([&] { out(context) = context_of(queue().stream(stream).device); });
}

#if CUDA_VERSION >= 12080
CUresult cuStreamGetDevice(CUstream stream, CUdevice* device) {
  return as_result(cudaStreamGetDevice(stream, device));
}
#endif

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority) {
  return as_result(cudaStreamCreateWithPriority(stream, flags, priority));
}
CUresult cuStreamDestroy(CUstream stream) { return as_result(cudaStreamDestroy(stream)); }
CUresult cuStreamSynchronize(CUstream stream) { return as_result(cudaStreamSynchronize(stream)); }
CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return as_result(cudaStreamCreateWithFlags(stream, flags));
}
CUresult cuStreamQuery(CUstream stream) { return as_result(cudaStreamQuery(stream)); }
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  return as_result(cudaStreamWaitEvent(stream, event, flags));
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback function, void* data,
                             unsigned flags) {
  return as_result(
      cudaStreamAddCallback(stream, reinterpret_cast<cudaStreamCallback_t>(function), data, flags));
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  return as_result(cudaEventCreateWithFlags(event, flags));
}
CUresult cuEventDestroy(CUevent event) { return as_result(cudaEventDestroy(event)); }
CUresult cuEventQuery(CUevent event) { return as_result(cudaEventQuery(event)); }
CUresult cuEventSynchronize(CUevent event) { return as_result(cudaEventSynchronize(event)); }
CUresult cuEventRecord(CUevent event, CUstream stream) {
  return as_result(cudaEventRecord(event, stream));
}
CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return as_result(cudaEventElapsedTime(milliseconds, start, end));
}
