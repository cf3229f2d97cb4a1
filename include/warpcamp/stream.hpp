#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <source_location>

#include <warpcamp/error.hpp>

namespace warpcamp {

/// Owns a stream, and converts to cudaStream_t wherever one is wanted.
class Stream {
 public:
  explicit Stream(unsigned flags = cudaStreamDefault,
                  std::source_location where = std::source_location::current()) {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, flags), where);
    stream_.reset(stream);
  }

  cudaStream_t get() const noexcept { return stream_.get(); }
  operator cudaStream_t() const noexcept { return get(); }

  void synchronize(std::source_location where = std::source_location::current()) const {
    check(cudaStreamSynchronize(get()), where);
  }

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const noexcept { cudaStreamDestroy(stream); }
  };
  std::unique_ptr<CUstream_st, Destroy> stream_;
};

}  // namespace warpcamp
