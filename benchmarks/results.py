"""Reads benchmarks/results, which has a folder for each run."""

import json
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from statistics import geometric_mean
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "benchmarks/results"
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
    ladder: dict[str, Json] = field(default_factory=dict)
    ways: dict[str, Json] = field(default_factory=dict)
    peers: dict[str, Json] = field(default_factory=dict)

    @property
    def top(self) -> str:
        return list(self.ladder)[-1]

    def over_peer(self, rung: str = "") -> float:
        entry = (self.ladder | self.ways)[rung or self.top]
        return min(map(seconds, self.peers.values())) / seconds(entry)


@dataclass
class Lab:
    folder: Path
    file: Path  # of its results
    peer: str  # empty if it has none
    shapes: list[Shape]
    stepping_stones: set[str]  # without their numbers
    items: str  # what its rate counts, such as "tokens"

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def track(self) -> str:
        return self.folder.parent.name

    @property
    def run(self) -> Path:
        return self.file.parent

    @property
    def mean(self) -> float:
        return geometric_mean(shape.over_peer() for shape in self.shapes)

    @property
    def worst(self) -> Shape:
        return min(self.shapes, key=Shape.over_peer)

    @property
    def stronger_peer(self) -> str:
        """The name of the one that is the faster on most shapes."""
        winners = [
            min(each.peers, key=lambda name: seconds(each.peers[name])) for each in self.shapes
        ]
        return self.peer.split(" or ")[-1 if 2 * winners.count("pytorch") > len(winners) else 0]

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


def read_lab(manifest: Path, file: Path) -> Lab:
    keys = load(manifest)
    stones = {step["name"] for step in keys.get("steps", []) if step.get("stepping_stone")}
    ways = {way["name"] for way in keys.get("ways", [])}
    lab = Lab(manifest.parent, file, keys.get("peer", ""), [], stones, keys.get("items", ""))
    shapes: dict[str, Shape] = {}
    for path in filter(Path.exists, (file, file.with_suffix(".pytorch.json"))):
        run = load(path)
        if scripted := run["context"].get("scripted_peer", "").partition("+")[0]:
            lab.peer = f"{lab.peer} or {scripted}" if lab.peer else scripted
        for entry in run["benchmarks"]:
            if entry.get("error_occurred"):
                raise SystemExit(f"{entry['name']} failed: {entry['error_message']}")
            if entry.get("aggregate_name") == "median":
                shape = shapes.setdefault(entry["label"], Shape(entry["label"]))
                name = entry["name"].split("/")[1]
                kind = (
                    shape.peers if name in PEERS else shape.ways if name in ways else shape.ladder
                )
                kind[name] = entry
    lab.shapes = list(shapes.values())
    return lab


def manifests() -> list[Path]:
    """In the course's order."""
    return [
        manifest
        for track in load(ROOT / "labs/course.json")["tracks"]
        for manifest in sorted(
            ROOT.glob(f"labs/{track}/*/lab.json"), key=lambda path: load(path)["number"]
        )
    ]


def file_of(stem: str) -> Path | None:
    files = sorted(RESULTS.glob(f"*/{stem}.json"))
    if len(files) > 1:
        raise SystemExit(f"Several runs have {stem}.json. Keep only the newest.")
    return files[0] if files else None


def read_labs() -> list[Lab]:
    """Those that were timed."""
    return [read_lab(each, file) for each in manifests() if (file := file_of(each.parent.name))]


def read_ways() -> list[tuple[Lab, str]]:
    """Each way's name, with the results that it is among: its own, or those of its lab."""
    return [
        (read_lab(manifest, file), way["name"])
        for manifest in manifests()
        for way in load(manifest).get("ways", [])
        if (
            file := file_of(f"{manifest.parent.name}.{way['name']}")
            or file_of(manifest.parent.name)
        )
    ]


def keep_only_medians() -> None:
    """The other aggregates would make the files four times as large."""
    for path in RESULTS.glob("*/*.json"):
        run = load(path)
        run["context"].pop("host_name", None)
        medians = [entry for entry in run["benchmarks"] if entry["aggregate_name"] == "median"]
        entries = ",\n".join(map(json.dumps, medians))
        text = f'{{"context": {json.dumps(run["context"])},\n"benchmarks": [\n{entries}\n]}}\n'
        path.write_text(text, encoding="utf-8")
