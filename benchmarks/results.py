"""Reads the run in benchmarks/results."""

import json
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import geometric_mean
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
FOLDER = "benchmarks/results/h200"
RESULTS = ROOT / FOLDER
SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
PEERS = {"vendor": "the peer", "vendor-cccl": "its newer CCCL", "pytorch": "PyTorch"}
LEAST_GAIN = 1.02

Json = dict[str, Any]


def load(path: Path) -> Json:
    document: Json = json.loads(path.read_text(encoding="utf-8"))
    return document


def seconds(entry: Json) -> float:
    return float(entry["real_time"] * SECONDS[entry["time_unit"]])


@dataclass
class Shape:
    """One workload of one lab. Both hold Google Benchmark's medians, by name."""

    workload: str
    ladder: dict[str, Json]
    peers: dict[str, Json]

    @property
    def top(self) -> str:
        return list(self.ladder)[-1]

    def over_peer(self, rung: str = "") -> float:
        return min(map(seconds, self.peers.values())) / seconds(self.ladder[rung or self.top])


@dataclass
class Lab:
    track: str
    name: str
    peer: str  # empty if it has none
    shapes: list[Shape]
    stepping_stones: set[str]  # without their numbers

    @property
    def mean(self) -> float:
        return geometric_mean(shape.over_peer() for shape in self.shapes)

    @property
    def worst(self) -> Shape:
        return min(self.shapes, key=Shape.over_peer)

    def needless_rungs(self) -> list[str]:
        """Those that gain too little over the one below, on every shape."""
        return [
            f"{self.name}/{rung}"
            for below, rung in pairwise(self.shapes[0].ladder)
            if rung.partition("-")[2] not in self.stepping_stones
            and all(
                seconds(shape.ladder[below]) < LEAST_GAIN * seconds(shape.ladder[rung])
                for shape in self.shapes
            )
        ]


def read_lab(manifest: Path) -> Lab:
    keys = load(manifest)
    stones = {step["name"] for step in keys.get("steps", []) if step.get("stepping_stone")}
    lab = Lab(manifest.parent.parent.name, manifest.parent.name, keys.get("peer", ""), [], stones)
    shapes: dict[str, Shape] = {}
    for path in sorted(RESULTS.glob(f"{lab.name}.*json")):
        run = load(path)
        if scripted := run["context"].get("scripted_peer", "").partition("+")[0]:
            lab.peer = f"{lab.peer} or {scripted}" if lab.peer else scripted
        for entry in run["benchmarks"]:
            if entry.get("error_occurred"):
                raise SystemExit(f"{entry['name']} failed: {entry['error_message']}")
            if entry.get("aggregate_name") == "median":
                shape = shapes.setdefault(entry["label"], Shape(entry["label"], {}, {}))
                name = entry["name"].split("/")[1]
                (shape.peers if name in PEERS else shape.ladder)[name] = entry
    lab.shapes = list(shapes.values())
    return lab


def read_labs() -> list[Lab]:
    """Those that were timed, in the course's order."""
    manifests = [
        manifest
        for track in load(ROOT / "labs/course.json")["tracks"]
        for manifest in sorted(
            ROOT.glob(f"labs/{track}/*/lab.json"), key=lambda path: load(path)["number"]
        )
    ]
    return [lab for lab in map(read_lab, manifests) if lab.shapes]


def keep_only_medians() -> None:
    """The other aggregates would make the files four times as large."""
    for path in RESULTS.glob("*.json"):
        run = load(path)
        run["context"].pop("host_name", None)
        medians = [entry for entry in run["benchmarks"] if entry["aggregate_name"] == "median"]
        entries = ",\n".join(map(json.dumps, medians))
        text = f'{{"context": {json.dumps(run["context"])},\n"benchmarks": [\n{entries}\n]}}\n'
        path.write_text(text, encoding="utf-8")
