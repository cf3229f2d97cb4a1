// Each call is made while stream s is captured in global mode; then the capture is ended.
#include <cstdio>
#include <thread>

__global__ void k(int* p) { *p = 1; }
int *d, *m, h;
cudaStream_t s, other;
cudaEvent_t e;
cudaGraphExec_t child;
#define TRY(stream, call)                                                    \
  do {                                                                       \
    cudaGraph_t g = nullptr;                                                 \
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);             \
    k<<<1, 1, 0, (stream)>>>(d);                                             \
    cudaError_t r = (call);                                                  \
    cudaError_t end = cudaStreamEndCapture(stream, &g);                      \
    printf("%-76s %-36s end: %s\n", #stream ": " #call, cudaGetErrorName(r), \
           cudaGetErrorName(end));                                           \
    cudaGetLastError();                                                      \
  } while (0)

int main() {
  cudaStream_t nb;
  cudaStreamCreateWithFlags(&nb, cudaStreamNonBlocking);
  cudaMalloc(&d, 4);
  cudaMemset(d, 0, 4);
  cudaMallocManaged(&m, 4);
  cudaStreamCreate(&s);
  cudaStreamCreate(&other);
  cudaEventCreate(&e);
  cudaEventRecord(e, other);
  cudaDeviceSynchronize();
  cudaGraph_t g0;
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  k<<<1, 1, 0, s>>>(d);
  cudaStreamEndCapture(s, &g0);
  cudaGraphInstantiate(&child, g0, 0);
  cudaStreamCaptureStatus status;
  void* p = nullptr;
  TRY(s, cudaGraphLaunch(child, s));
  TRY(s, cudaStreamSynchronize(other));
  TRY(s, cudaStreamQuery(other));
  TRY(s, cudaEventSynchronize(e));
  TRY(s, cudaEventQuery(e));
  TRY(s, cudaStreamAddCallback(s, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 0));
  TRY(s, cudaStreamIsCapturing(nullptr, &status));
  TRY(s, cudaMemPrefetchAsync(m, 4, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0, s));
  TRY(s, cudaFree(nullptr));
  TRY(s, cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost));
  TRY(nb, cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost));
  TRY(nb, cudaMemset(d, 0, 4));
  TRY(nb, cudaStreamSynchronize(nullptr));
  TRY(cudaStreamPerThread, cudaMalloc(&p, 4));
  TRY(cudaStreamPerThread, cudaDeviceSynchronize());
  TRY(cudaStreamPerThread, cudaMemset(d, 0, 4));
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  std::thread([] {
    cudaGraph_t g;
    printf("EndCapture from another thread: %s\n", cudaGetErrorName(cudaStreamEndCapture(s, &g)));
  }).join();
  cudaFree(p);
  cudaFree(d);
  cudaFree(m);
}
