# The machine that .ci/run expects: Debian 12, with micromamba and the CUDA toolkit.
FROM nvidia/cuda:13.0.0-cudnn-devel-ubuntu22.04 AS toolkit
RUN find /usr/include \( -name 'cudnn*.h' -o -name nccl.h \) -exec cp -L '{}' /usr/local/cuda/include/ ';' && \
    find /usr/lib \( -name 'libcudnn*.so.9' -o -name libcudnn.so -o -name libnccl.so.2 -o -name libnccl.so \) \
      -exec cp -L '{}' /usr/local/cuda/lib64/ ';'

FROM mambaorg/micromamba:2-debian12-slim
COPY --from=toolkit /usr/local/cuda-13.0 /usr/local/cuda
ENV PATH=/usr/local/cuda/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
# hadolint ignore=DL3002
USER 0
ENTRYPOINT ["bash"]
