// As much of cuDNN's graph interface as the peers need. Everything in it is a descriptor, which is
// given its attributes one by one and then finalised.
#pragma once

#include <cudnn.h>

#include <array>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace warpcamp::cudnn {

// cuDNN keeps its errors to itself: cudaGetLastError would not report them.
inline void check(cudnnStatus_t status) {
  if (status == CUDNN_STATUS_SUCCESS) return;
  std::array<char, 1024> reason{};
  cudnnGetLastErrorString(reason.data(), reason.size());
  throw std::runtime_error(std::string("cuDNN: ") + cudnnGetErrorString(status) + ' ' +
                           reason.data());
}

/// Shares ownership of a descriptor, and of those that it refers to.
class Descriptor {
 public:
  using Name = cudnnBackendAttributeName_t;

  explicit Descriptor(cudnnBackendDescriptorType_t type) {
    cudnnBackendDescriptor_t created = nullptr;
    check(cudnnBackendCreateDescriptor(type, &created));
    raw_.reset(created, cudnnBackendDestroyDescriptor);
  }

  cudnnBackendDescriptor_t get() const { return raw_.get(); }

  template <class T>
  Descriptor& set(Name name, cudnnBackendAttributeType_t type, const std::vector<T>& values) {
    check(cudnnBackendSetAttribute(get(), name, type, std::ssize(values),
                                   static_cast<const void*>(values.data())));
    return *this;
  }

  template <class T>
  Descriptor& set(Name name, cudnnBackendAttributeType_t type, T value) {
    check(cudnnBackendSetAttribute(get(), name, type, 1, static_cast<const void*>(&value)));
    return *this;
  }

  Descriptor& set(Name name, const std::vector<Descriptor>& others) {
    std::vector<cudnnBackendDescriptor_t> pointers;
    for (const Descriptor& other : others) {
      pointers.push_back(other.get());
      parts_.push_back(other);
    }
    return set(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, pointers);
  }

  /// An attribute that is a list of plain values.
  template <class T>
  std::vector<T> list(Name name, cudnnBackendAttributeType_t type, std::size_t most) const {
    return fill(name, type, std::vector<T>(most));
  }

  /// One that is a list of descriptors.
  std::vector<Descriptor> parts(Name name, cudnnBackendDescriptorType_t type,
                                std::size_t most) const {
    std::vector<Descriptor> found;
    std::vector<cudnnBackendDescriptor_t> pointers(most);
    for (auto& pointer : pointers) pointer = found.emplace_back(type).get();
    const auto count = std::ssize(fill(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, pointers));
    found.erase(found.begin() + count, found.end());
    for (Descriptor& part : found) part.parts_ = {*this};
    return found;
  }

  Descriptor finalized() const {
    check(cudnnBackendFinalize(get()));
    return *this;
  }

 private:
  template <class T>
  std::vector<T> fill(Name name, cudnnBackendAttributeType_t type, std::vector<T> values) const {
    std::int64_t count = 0;
    check(cudnnBackendGetAttribute(get(), name, type, std::ssize(values), &count,
                                   static_cast<void*>(values.data())));
    values.resize(count);
    return values;
  }

  std::vector<Descriptor> parts_;
  std::shared_ptr<void> raw_;
};

/// Batch, heads, rows and columns.
using Extents = std::vector<std::int64_t>;

inline Extents dense_strides(const Extents& sizes) {
  return {sizes[1] * sizes[2] * sizes[3], sizes[2] * sizes[3], sizes[3], 1};
}

/// Where a tensor lives: in device memory, on the host, or only inside the fused kernel.
enum class Place { device, host, fused };

/// Collects operations, for cuDNN to fuse. Sums and products are in float.
class Graph {
 public:
  /// Those that are not fused are numbered in the order of these calls, as FastestPlan takes them.
  Descriptor tensor(Place place, cudnnDataType_t type, const Extents& sizes, Extents strides = {}) {
    if (strides.empty()) strides = dense_strides(sizes);
    const std::int64_t id = place == Place::fused ? next_fused_id_++ : next_id_++;
    return Descriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR)
        .set(CUDNN_ATTR_TENSOR_UNIQUE_ID, CUDNN_TYPE_INT64, id)
        .set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE, type)
        .set(CUDNN_ATTR_TENSOR_DIMENSIONS, CUDNN_TYPE_INT64, sizes)
        .set(CUDNN_ATTR_TENSOR_STRIDES, CUDNN_TYPE_INT64, strides)
        .set(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, CUDNN_TYPE_INT64, std::int64_t{16})
        .set(CUDNN_ATTR_TENSOR_IS_VIRTUAL, CUDNN_TYPE_BOOLEAN, place == Place::fused)
        .set(CUDNN_ATTR_TENSOR_IS_BY_VALUE, CUDNN_TYPE_BOOLEAN, place == Place::host)
        .finalized();
  }

  // Each operation is given its result, and returns it.

  Descriptor multiply(const Descriptor& a, const Descriptor& b, Descriptor result) {
    const auto how = Descriptor(CUDNN_BACKEND_MATMUL_DESCRIPTOR)
                         .set(CUDNN_ATTR_MATMUL_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, CUDNN_DATA_FLOAT)
                         .finalized();
    operations_.push_back(Descriptor(CUDNN_BACKEND_OPERATION_MATMUL_DESCRIPTOR)
                              .set(CUDNN_ATTR_OPERATION_MATMUL_DESC, {how})
                              .set(CUDNN_ATTR_OPERATION_MATMUL_ADESC, {a})
                              .set(CUDNN_ATTR_OPERATION_MATMUL_BDESC, {b})
                              .set(CUDNN_ATTR_OPERATION_MATMUL_CDESC, {result})
                              .finalized());
    return result;
  }

  /// Of images and filters in two dimensions, with a stride of 1.
  Descriptor convolve(const Descriptor& x, const Descriptor& filters, std::int64_t border,
                      Descriptor result) {
    const Extents ones = {1, 1};
    const Extents borders = {border, border};
    const auto how =
        Descriptor(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR)
            .set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, CUDNN_DATA_FLOAT)
            .set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_TYPE_CONVOLUTION_MODE,
                 CUDNN_CROSS_CORRELATION)
            .set(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, CUDNN_TYPE_INT64, std::int64_t{2})
            .set(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, CUDNN_TYPE_INT64, borders)
            .set(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, CUDNN_TYPE_INT64, borders)
            .set(CUDNN_ATTR_CONVOLUTION_DILATIONS, CUDNN_TYPE_INT64, ones)
            .set(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, CUDNN_TYPE_INT64, ones)
            .finalized();
    operations_.push_back(
        Descriptor(CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR)
            .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC, {how})
            .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, {x})
            .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W, {filters})
            .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y, {result})
            .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA, CUDNN_TYPE_FLOAT, 1.0F)
            .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA, CUDNN_TYPE_FLOAT, 0.0F)
            .finalized());
    return result;
  }

  Descriptor reduce(cudnnReduceTensorOp_t kind, const Descriptor& x, Descriptor result) {
    const auto how =
        Descriptor(CUDNN_BACKEND_REDUCTION_DESCRIPTOR)
            .set(CUDNN_ATTR_REDUCTION_OPERATOR, CUDNN_TYPE_REDUCTION_OPERATOR_TYPE, kind)
            .set(CUDNN_ATTR_REDUCTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, CUDNN_DATA_FLOAT)
            .finalized();
    operations_.push_back(Descriptor(CUDNN_BACKEND_OPERATION_REDUCTION_DESCRIPTOR)
                              .set(CUDNN_ATTR_OPERATION_REDUCTION_DESC, {how})
                              .set(CUDNN_ATTR_OPERATION_REDUCTION_XDESC, {x})
                              .set(CUDNN_ATTR_OPERATION_REDUCTION_YDESC, {result})
                              .finalized());
    return result;
  }

  /// The same values under other extents and strides, as for a transpose.
  Descriptor reshape(const Descriptor& x, Descriptor result) {
    operations_.push_back(Descriptor(CUDNN_BACKEND_OPERATION_RESHAPE_DESCRIPTOR)
                              .set(CUDNN_ATTR_OPERATION_RESHAPE_XDESC, {x})
                              .set(CUDNN_ATTR_OPERATION_RESHAPE_YDESC, {result})
                              .finalized());
    return result;
  }

  /// Takes one to three inputs. The axis is that whose indices GEN_INDEX gives.
  Descriptor pointwise(cudnnPointwiseMode_t kind, const std::vector<Descriptor>& inputs,
                       Descriptor result, std::int64_t axis = 0) {
    const auto type = kind == CUDNN_POINTWISE_CMP_GE ? CUDNN_DATA_BOOLEAN : CUDNN_DATA_FLOAT;
    Descriptor how(CUDNN_BACKEND_POINTWISE_DESCRIPTOR);
    how.set(CUDNN_ATTR_POINTWISE_MODE, CUDNN_TYPE_POINTWISE_MODE, kind)
        .set(CUDNN_ATTR_POINTWISE_MATH_PREC, CUDNN_TYPE_DATA_TYPE, type);
    if (kind == CUDNN_POINTWISE_GEN_INDEX)
      how.set(CUDNN_ATTR_POINTWISE_AXIS, CUDNN_TYPE_INT64, axis);

    constexpr std::array input_names = {CUDNN_ATTR_OPERATION_POINTWISE_XDESC,
                                        CUDNN_ATTR_OPERATION_POINTWISE_BDESC,
                                        CUDNN_ATTR_OPERATION_POINTWISE_TDESC};
    Descriptor operation(CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR);
    operation.set(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR, {how.finalized()})
        .set(CUDNN_ATTR_OPERATION_POINTWISE_YDESC, {result});
    for (std::size_t i = 0; i < inputs.size(); ++i) operation.set(input_names.at(i), {inputs[i]});
    operations_.push_back(operation.finalized());
    return result;
  }

  Descriptor finalized(cudnnHandle_t handle) const {
    return Descriptor(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR)
        .set(CUDNN_ATTR_OPERATIONGRAPH_OPS, operations_)
        .set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, CUDNN_TYPE_HANDLE, handle)
        .finalized();
  }

 private:
  std::vector<Descriptor> operations_;
  std::int64_t next_id_ = 1;
  std::int64_t next_fused_id_ = 1000;
};

}  // namespace warpcamp::cudnn
