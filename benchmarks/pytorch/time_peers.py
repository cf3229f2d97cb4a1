"""Times PyTorch on the workloads in a folder of `warpcamp bench` results, with bench's own timer.

Beside LAB.json it writes LAB.pytorch.json, which `warpcamp report` shows as a peer. A lab takes
part if its pytorch.py has `peer(sizes, data)`, which makes the inputs and returns what to time.
"""

import argparse
import ctypes
import json
from collections.abc import Callable
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import torch

from lab_scripts import labs_with, script_of
from modules import build

SAMPLES = 51
FEWEST_SAMPLES = 5
SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}

Json = dict[str, Any]
Work = Callable[[], object]
Peer = Callable[[dict[str, int], str], Work]


class Timing(ctypes.Structure):
    """warpcamp::Timing, from include/warpcamp/timing.hpp."""

    _fields_ = (
        ("median", ctypes.c_double),
        ("fastest", ctypes.c_double),
        ("spread", ctypes.c_double),
        ("samples", ctypes.c_size_t),
    )


def measure(timer: ctypes.CDLL, work: Work) -> Timing:
    work()  # ctypes would swallow an exception from the callback, so let it show here

    def on_stream(stream: int) -> None:
        with torch.cuda.stream(torch.cuda.ExternalStream(stream)):
            work()

    timing = Timing()
    callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(on_stream)
    timer.measure.restype = ctypes.c_bool
    if not timer.measure(callback, FEWEST_SAMPLES, ctypes.byref(timing)):
        raise RuntimeError("The timer failed.")
    samples = min(SAMPLES, int(0.5 / timing.median))  # what fits in half a second, as in `bench`
    if samples > FEWEST_SAMPLES and not timer.measure(callback, samples, ctypes.byref(timing)):
        raise RuntimeError("The timer failed.")
    return timing


def time_like(ours: Json, peer: Peer, timer: ctypes.CDLL) -> Json:
    """PyTorch's entry for the workload of one of ours, crediting it with the same work."""
    # layernorm/solution/rows:131072/cols:768/forward/iterations:1/...
    lab, _, *parts = ours["run_name"].partition("/iterations:")[0].split("/")
    pairs = [part.split(":") for part in parts if ":" in part]
    data = "" if ":" in parts[-1] else parts[-1]
    timing = measure(timer, peer({name: int(size) for name, size in pairs}, data))

    run_name = "/".join([lab, "pytorch", *parts, f"iterations:1/repeats:{SAMPLES}/manual_time"])
    entry = ours | {"name": f"{run_name}_median", "run_name": run_name, "time_unit": "s"}
    entry |= {"real_time": timing.median, "cpu_time": 0, "spread": timing.spread}
    speed = ours["real_time"] * SECONDS[ours["time_unit"]] / timing.median
    for rate in entry:
        if rate.endswith("_per_second") or rate.startswith("share_of_"):
            entry[rate] *= speed
    items = f", {entry['items_per_second']:,.0f} a second" if "items_per_second" in entry else ""
    print(f"{lab}   {ours['label']}: PyTorch takes {timing.median * 1e6:.1f} us{items}")
    return entry


def time_lab(results: Json, peer: Peer, timer: ctypes.CDLL) -> Json:
    medians = [entry for entry in results["benchmarks"] if entry.get("aggregate_name") == "median"]
    one_of_each_workload = {entry["label"]: entry for entry in medians}.values()
    return {
        "context": results["context"]
        | {
            "date": datetime.now(timezone.utc).isoformat(timespec="seconds"),
            "executable": Path(__file__).name,
            "scripted_peer": f"PyTorch {torch.__version__}",
        },
        "benchmarks": [time_like(entry, peer, timer) for entry in one_of_each_workload],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the folder given to `bench --out`")
    folder: Path = parser.parse_args().results
    peers = {lab: script_of(lab).peer for lab in labs_with("peer")}
    files = sorted(set(folder.glob("*.json")) - set(folder.glob("*.pytorch.json")))
    benched = {file: peers[lab] for file in files if (lab := file.name.partition(".")[0]) in peers}
    if not files:
        parser.error(f"run `warpcamp bench {' '.join(peers)} --out {folder}` first")
    if not benched:
        parser.exit(0, f"Nothing to time: PyTorch is a peer only of {', '.join(peers)}.\n")
    if not torch.cuda.is_available():
        parser.exit(3, "PyTorch sees no GPU.\n")

    timer = build(Path(__file__).resolve().with_name("timer.cu"))
    for file, peer in benched.items():
        results = json.loads(file.read_text())
        if (gpu := results["context"]["gpu"]) != torch.cuda.get_device_name():
            parser.error(f"{file.name} is from the {gpu}, not this {torch.cuda.get_device_name()}")
        text = json.dumps(time_lab(results, peer, timer), indent=2)
        file.with_suffix(".pytorch.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
