# Why a container did not start, from what its engine said. containers/start sources this.
# shellcheck shell=bash disable=SC2154

# Prints the cause, and then the fix; or nothing if the failure is not about the GPU.
diagnose_gpu() {
  case $1 in
    *"could not select device driver"* | *"no known GPU vendor"* | *"failed to discover GPU vendor"*)
      echo "Docker cannot lend a GPU without the NVIDIA Container Toolkit. Install it, and then:"
      echo "  sudo nvidia-ctk runtime configure --runtime=docker && sudo systemctl restart docker"
      ;;
    *"unresolvable CDI devices"*)
      echo "Podman has no description of the GPU. Install the NVIDIA Container Toolkit, and then:"
      echo "  sudo nvidia-ctk cdi generate --output=/etc/cdi/nvidia.yaml"
      ;;
    *"unsatisfied condition: cuda>="*)
      echo "The image's CUDA is newer than this machine's driver. Update the driver to $oldest_driver"
      echo "or later, or leave the container and let ./warpcamp install a toolkit that suits it."
      ;;
    *"library version mismatch"*)
      echo "The driver was updated, and the old one is still loaded:"
      echo "  sudo reboot"
      ;;
    *nvidia-container-cli*)
      echo "The NVIDIA Container Toolkit cannot reach the driver. This says more:"
      echo "  nvidia-container-cli --debug=/dev/stderr info"
      ;;
  esac
}

is_about_gpu() { [[ -n $(diagnose_gpu "$1") ]]; }

diagnose() {
  if is_about_gpu "$1"; then
    diagnose_gpu "$1"
    return
  fi
  case $1 in
    *"ermission denied while trying to connect"*)
      echo "You may not use Docker. Join its group, and then log in again:"
      echo "  sudo usermod -aG docker $(id -un)"
      ;;
    *"Cannot connect to the Docker daemon"* | *"failed to connect to the docker API"*)
      echo "Docker is not running. Open Docker Desktop, or on Linux and WSL2:"
      echo "  sudo systemctl start docker"
      ;;
    *"No such image"* | *"image not known"* | *"pull access denied"* | *"manifest unknown"*)
      echo "There is no image called $image. Build it, in $root:"
      echo "  $engine build --file containers/Dockerfile --target student --tag $image ."
      ;;
    *"could not open image"*)
      echo "There is no image at $image. Build it, in $root:"
      printf '  %s build %q containers/warpcamp.def\n' "$engine" "$image"
      ;;
    *jupyter*"not found"*)
      echo "Only the full image has JupyterLab. docs/running.md says how to build it; then add --image."
      ;;
    *"port is already allocated"* | *"address already in use"*)
      echo "Port 8888 is taken, perhaps by an earlier JupyterLab. This lists the containers to stop:"
      echo "  $engine ps"
      ;;
    *"ounts denied"*)
      echo "Docker Desktop does not share $workspace. Add it under Settings, Resources, File sharing."
      ;;
    *"exec format error"* | *"image's architecture"*)
      echo "The image was built for another kind of processor. Build it again on this machine."
      ;;
    *"o space left on device"* | *"isk quota exceeded"*)
      echo "The disk is full. Make room, or give Apptainer another: export APPTAINER_TMPDIR=DIR"
      ;;
    *"user namespace"* | *subuid*)
      echo "This machine does not let you make a user namespace, which $engine needs. Its"
      echo "administrator can allow that. Meanwhile ./warpcamp needs no container."
      ;;
    *squashfuse* | */dev/fuse* | *"loop device"*)
      echo "The image cannot be mounted here. Unpack it instead:"
      echo "  containers/start --unpack"
      ;;
    *) echo "The container did not start. $engine says:" && echo "$1" ;;
  esac
}
