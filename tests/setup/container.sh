#!/usr/bin/env bash
# containers/start, with stand-ins for the engines. containers/test.sh tries the real images.
# shellcheck disable=SC2016 source=tests/setup/script_support.sh
source "$(dirname "$0")/script_support.sh"

# A copy, so that a warpcamp.sif in the checkout does not decide the engine.
cp -r "$source_folder/containers" "$home/"
workspace="$home/my work"
start() { isolated ${setting:+"$setting"} "$home/containers/start" --workspace "$workspace" "$@"; }

fake_gpu() { fake nvidia-smi "if [[ \$1 == -L ]]; then echo 'GPU 0: T4'; else echo ${1:-580.95.05}; fi"; }

# refusing_engine NAME STATUS MESSAGE [FLAG]: it starts nothing, or nothing that has this flag.
refusing_engine() {
  fake "$1" "if [[ \$1 != info && \$* == *'${4:-}'* ]]; then echo '$3' >&2; exit $2; fi"
}

test_docker_binds_a_workspace_that_is_the_students() {
  fake docker
  expect 0 start check saxpy
  called "--user $(id -u):$(id -g) --volume $workspace:/workspace --pull=never --entrypoint warpcamp warpcamp check saxpy"
  never_called --gpus
  said "no NVIDIA driver"
  [[ -O $workspace ]] || fail "the workspace was left for Docker to make"
}

test_the_page_is_published_to_the_hosts_loopback_only() {
  fake docker
  expect 0 start serve
  called "--publish 127.0.0.1:8420:8420 --pull=never --entrypoint warpcamp warpcamp serve --port 8420 --in-container"
  expect 0 start serve --port 9000
  called "--publish 127.0.0.1:9000:9000"
  expect 2 start serve --port=0
  forget_calls
  fake apptainer
  expect 0 start --engine apptainer serve
  never_called --in-container
}

test_rootless_engines_keep_the_users_id() {
  fake docker 'if [[ $1 == info ]]; then echo " rootless"; fi'
  expect 0 start
  called "--user 0:0"
  fake podman
  fake_gpu
  expect 0 start --engine podman
  called --userns=keep-id
  called "--device nvidia.com/gpu=all"
}

test_explains_every_flag() {
  fake_gpu
  for engine in docker podman apptainer singularity; do
    fake "$engine"
    forget_calls
    expect 0 start --engine "$engine"
    while read -r flag; do
      grep -qE -- "^  $flag.* # [a-z]" <<<"$output" || fail "$flag is not explained"
    done < <(grep -E "^$engine (run|exec)" "$calls" | grep -oE -- ' --[a-z-]+')
  done
}

test_lends_a_gpu_only_where_one_is_usable() {
  fake docker
  fake_gpu 550.54.15
  expect 0 start
  said "needs driver 580, and this is 550"
  fake nvidia-smi 'echo "No devices were found"; exit 6'
  expect 0 start
  said "srun --gpus=1"
  fake_gpu
  expect 0 start --no-gpu
  setting=CUDA_VISIBLE_DEVICES= expect 0 start
  never_called --gpus
  expect 0 start
  called "--gpus all"
}

test_apptainer_keeps_modules_out_and_slurms_gpus_in() {
  fake_gpu
  for engine in singularity apptainer; do
    fake "$engine" "echo \"\$${engine^^}ENV_CUDA_VISIBLE_DEVICES\""
    setting=CUDA_VISIBLE_DEVICES=GPU-1a,GPU-2b expect 0 start list
    called "$engine exec --cleanenv --bind $workspace:/workspace --pwd /workspace --nv $home/warpcamp.sif warpcamp list"
    [[ $output == *$'\n'GPU-1a,GPU-2b ]] || fail "the job's GPUs were not passed on"
  done
}

test_apptainer_is_not_told_to_delete_the_image_that_it_unpacks() {
  fake apptainer 'echo "cache ${APPTAINER_DISABLE_CACHE:-on}"'
  setting=APPTAINER_DISABLE_CACHE=1 expect 0 start --unpack list
  said "cache on"
}

test_singularity_gets_its_own_flag_to_unpack() {
  fake singularity 'echo singularity-ce version 4.1.1'
  expect 0 start --unpack list
  called --userns
  never_called --unsquash
}

test_passes_over_a_docker_that_is_not_running() {
  fake docker 'echo "Cannot connect to the Docker daemon at unix:///var/run/docker.sock"; exit 1'
  expect 3 start
  said "systemctl start docker"
  fake docker 'echo "permission denied while trying to connect to the Docker daemon socket"; exit 1'
  expect 3 start
  said "usermod -aG docker"
  fake podman
  expect 0 start
  called "podman run"
}

test_falls_back_to_the_simulator_when_the_gpu_stops_the_container() {
  fake_gpu
  while IFS='|' read -r engine message fix; do
    refusing_engine "$engine" 125 "$message" gpu
    expect 0 start --engine "$engine" </dev/null
    said "$fix"
    said "Until then, labs will run on the simulator"
  done <<'END'
docker|could not select device driver "" with capabilities: [[gpu]]|nvidia-ctk runtime configure
docker|nvidia-container-cli: requirement error: unsatisfied condition: cuda>=13.0|Update the driver to 580
docker|nvidia-container-cli: initialization error: nvml error: driver/library version mismatch|sudo reboot
podman|setting up CDI devices: unresolvable CDI devices nvidia.com/gpu=all|nvidia-ctk cdi generate
END
}

test_says_why_a_container_did_not_start() {
  while IFS='|' read -r engine status message fix; do
    refusing_engine "$engine" "$status" "$message"
    expect 3 start --engine "$engine" </dev/null
    said "$fix"
  done <<'END'
docker|125|Error response from daemon: No such image: warpcamp:latest|docker build --file containers/Dockerfile
podman|125|Error: warpcamp: image not known|podman build --file
docker|125|Mounts denied: the path is not shared from the host|File sharing
docker|127|exec jupyter: executable file not found in PATH|Only the full image
docker|125|Bind for 127.0.0.1:8888 failed: port is already allocated|docker ps
docker|255|exec /opt/warpcamp/bin/warpcamp: exec format error|another kind of processor
apptainer|255|FATAL: could not open image warpcamp.sif: no such file|containers/warpcamp.def
apptainer|255|squashfuse_ll exited: fuse: failed to open /dev/fuse|containers/start --unpack
apptainer|255|Failed to create user namespace|administrator
apptainer|255|write: no space left on device|APPTAINER_TMPDIR
apptainer|255|something new|apptainer says:
END
}

test_passes_on_the_programs_own_status() {
  for status in 1 255; do
    fake docker "if [[ \$1 == run && \$* != *--version ]]; then exit $status; fi"
    expect "$status" start run mine.cu
  done
}

test_refuses_what_it_cannot_do() {
  expect 3 start
  said "None of these is installed"
  fake docker
  expect 2 start --engine lxc
  expect 2 start --image
  expect 2 start --colour
  expect 2 start --workspace "$home/a:b"
  said "colon"
  expect 0 start --dry-run
  never_called "docker run"
}

"$1"
