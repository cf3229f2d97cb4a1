#!/usr/bin/env bash
# slurm_test.sh WARPCAMP: grades three students as an array of two, on a one-node Slurm that this
# script starts in network and process namespaces of its own.
set -euo pipefail
warpcamp=$1
# shellcheck source=tests/grading/common.sh
source "$(dirname "$0")/common.sh"
PATH=$PATH:/usr/sbin

if [[ ${2:-} != inside ]]; then
  need_sandbox
  hash slurmctld slurmd sbatch munged ip || skip "it needs slurm-wlm, munge and iproute2."
  apart=(unshare --net --pid --fork --kill-child --mount-proc)
  "${apart[@]}" true || skip "it needs root."
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  work=$work "${apart[@]}" bash "$0" "$warpcamp" inside
  exit
fi

ip link set lo up
ip address add 127.0.0.2/8 dev lo # Name look-up wants an address besides 127.0.0.1.
mkdir "$work"/{state,spool}
head -c 128 /dev/urandom >"$work/munge.key"
chmod 400 "$work/munge.key"
munged --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
  --pid-file="$work/munge.pid" --log-file="$work/munge.log" --seed-file="$work/munge.seed"
export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
MessageTimeout=60
$(slurmd -C | head -n 1) NodeAddr=127.0.0.1
PartitionName=all Nodes=ALL Default=YES State=UP
CONF
slurmctld
slurmd

class="$work/it's \$a 100% class"
make_class "$work/plain" 12
find "$work/plain/submissions" -type f ! -name 'student00[59]*' ! -name 'student011*' -delete
grep -E '^student0(05|09|11),' "$work/plain/expected.csv" >"$work/expected.csv"
mv "$work/plain" "$class"
mv "$work/expected.csv" "$class"
grade=("$warpcamp" grade saxpy --submissions "$class/submissions" --out "$class/out" --slurm)

status=0
"${grade[@]}" -- --partition=none || status=$?
((status == 3)) || fail "a job that Slurm refuses gave status $status."
"${grade[@]}" --tasks 2 -- --time=20 || fail "$(tail "$class"/out/state/slurm/*.log)"
expect_known_grades "$class"
logs=("$class"/out/state/slurm/*.log)
((${#logs[@]} == 2)) || fail "the array did not have two tasks."
