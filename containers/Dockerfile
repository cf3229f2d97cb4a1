# From the top of the checkout:
#
#   docker build --file containers/Dockerfile --target student --tag warpcamp .
#   containers/start check saxpy
#
# BASE is any Debian 12 image. Podman knows this one by its short name, and few others.
# STUDENT may name a student image that exists already,
# for the other targets to build on. CUDA=12.9 suits drivers from 525 on.
ARG BASE=debian:12-slim
ARG STUDENT=student

FROM ${BASE} AS student
ARG CUDA=13.0
ENV WARPCAMP_CUDA=${CUDA}
USER 0
# The toolchain has a layer of its own, which a change to the course leaves alone.
COPY environment.yml /usr/src/warpcamp/
COPY containers/install.sh /usr/src/warpcamp/containers/
RUN /usr/src/warpcamp/containers/install.sh toolchain
COPY . /usr/src/warpcamp
RUN /usr/src/warpcamp/containers/install.sh student && rm -r /usr/src/warpcamp

# Any user id works: nothing outside /workspace and /tmp is written to.
ENV PATH=/opt/warpcamp/bin:/opt/toolchain/bin:/usr/local/bin:/usr/bin:/bin \
    WARPCAMP_WORKSPACE=/workspace \
    HOME=/tmp \
    LANG=C.UTF-8 \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 1000:1000
WORKDIR /workspace
ENTRYPOINT ["warpcamp"]
CMD []

# For .devcontainer: all that builds a checkout, whose own work/ is then the workspace.
FROM ${STUDENT} AS develop
USER 0
RUN PATH=$PATH:/usr/sbin:/sbin /opt/warpcamp/share/warpcamp/containers/install.sh develop
ENV WARPCAMP_WORKSPACE="" HOME=/home/developer
# A dev container gives this user the id of whoever owns the checkout.
# hadolint ignore=DL3066
USER developer
ENTRYPOINT []

FROM ${STUDENT} AS full
USER 0
RUN PATH=$PATH:/usr/sbin:/sbin /opt/warpcamp/share/warpcamp/containers/install.sh full
USER 1000:1000
