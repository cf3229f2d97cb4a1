"""Writes docs/results.md and its chart from benchmarks/results/h100 and targets.json."""

import argparse
import json
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "benchmarks/results/h100"
NOTES = {
    "essentials": "memory, streams and graphs mostly time the host and its link to the GPU.",
    "multi-gpu": "All parts shared one GPU, so these figures say nothing about scaling or NCCL.",
    "ai": "conv2d's rate counts the flops of Winograd's method. Multiply by 2.25 for the usual one.",
}
TRACKS = ("essentials", "hpc", "multi-gpu", "ai", "hpc-ai")
SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}

Json = dict[str, Any]


@dataclass
class Row:
    """One workload of one lab, at the top of its ladder."""

    track: str
    lab: str
    workload: str
    rung: str
    seconds: float
    over_solution: float
    rate: str
    of_ceiling: float
    peer: str = ""
    over_peer: float = 0


@dataclass
class Goal:
    """A target from targets.json, and how near the top rung came."""

    row: Row
    against: str
    target: float
    reached: float
    note: str

    @property
    def is_met(self) -> bool:
        return self.reached >= self.target


def load(path: Path) -> Json:
    document: Json = json.loads(path.read_text(encoding="utf-8"))
    return document


def medians(path: Path) -> dict[str, dict[str, Json]]:
    """By workload and then by implementation, both in the order that they were run."""
    found: dict[str, dict[str, Json]] = {}
    for entry in load(path)["benchmarks"]:
        if entry.get("aggregate_name") == "median":
            found.setdefault(entry["label"], {})[entry["name"].split("/")[1]] = entry
    return found


def seconds(entry: Json) -> float:
    return float(entry["real_time"] * SECONDS[entry["time_unit"]])


def rate(entry: Json) -> str:
    # Beyond this many operations a byte, arithmetic is what is worth counting.
    flops, moved = entry.get("flops_per_second", 0), entry.get("bytes_per_second", 0)
    if flops > 10 * moved:
        return f"{flops / 1e12:,.{1 if flops >= 1e12 else 3}f} TFLOP/s"
    return f"{moved / 1e9:,.{0 if moved >= 1e11 else 2}f} GB/s"


def rows_of(manifest: Path) -> list[Row]:
    track, lab = manifest.parent.parent.name, manifest.parent.name
    timed, scripted = RESULTS / f"{lab}.json", RESULTS / f"{lab}.pytorch.json"
    rows = []
    for workload, entries in medians(timed).items() if timed.exists() else ():
        peer, peer_name = entries.pop("vendor", None), load(manifest).get("peer", "")
        if peer is None and scripted.exists():
            peer = medians(scripted)[workload]["pytorch"]
            peer_name = load(scripted)["context"]["scripted_peer"] + ", timed by a script"
        rung, top = list(entries.items())[-1]
        gain = seconds(entries["solution"]) / seconds(top)
        row = Row(track, lab, workload, rung, seconds(top), gain, rate(top), 0)
        row.of_ceiling = top.get("share_of_ceiling", 0)
        if peer is not None:
            row.peer, row.over_peer = peer_name, seconds(peer) / seconds(top)
        rows.append(row)
    return rows


def needless_rungs(path: Path) -> list[str]:
    """Those that are faster than the one below on none of the lab's workloads."""
    gains: dict[str, bool] = {}
    for entries in medians(path).values():
        ladder = [(name, seconds(entry)) for name, entry in entries.items() if name != "vendor"]
        for (_, below), (rung, time) in pairwise(ladder):
            gains[rung] = gains.get(rung, False) or time < below
    return [f"{path.stem}/{rung}" for rung, gained in gains.items() if not gained]


def provenance() -> str:
    # One `bench` gives all of its labs the same seed.
    seeds = {load(path)["context"]["seed"] for path in RESULTS.glob("*.json")}
    if len(seeds) == 1:
        return "All figures are from one run."
    return "Each ratio is from one run, though not all from the same one."


def goal_of(target: Json, rows: list[Row]) -> Goal:
    row = next(r for r in rows if r.lab == target["lab"] and target["workload"] in r.workload)
    note = target.get("note", "")
    if "peer" in target:
        return Goal(row, row.peer, target["peer"], row.over_peer, note)
    # Where several sweeps are fused, the ceiling is what they would take one by one.
    reached = row.of_ceiling * target.get("sweeps", 1)
    ceiling = "the fp32 ceiling" if "TFLOP" in row.rate else "a copy"
    return Goal(row, ceiling, target["ceiling"], reached, note)


def table(heads: list[str], lines: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [heads, ["---"] * len(heads), *lines])


def goal_cells(goal: Goal) -> list[str]:
    reached = f"{goal.reached:.2f}x" + ("" if goal.is_met else ", **short**")
    return [goal.row.lab, goal.row.workload, goal.against, f"{goal.target:.2f}x", reached]


def row_cells(row: Row) -> list[str]:
    return [
        row.lab,
        row.workload,
        row.rung,
        f"{row.seconds * 1e6:,.1f}",
        row.rate,
        f"{row.over_solution:.2f}x" if row.rung != "solution" else "",
        f"{row.over_peer:.2f}x {row.peer}" if row.peer else "",
        f"{row.of_ceiling:.0%}" if row.of_ceiling else "",
    ]


def page(rows: list[Row], goals: list[Goal]) -> str:
    run = load(RESULTS / f"{rows[0].lab}.json")["context"]
    notes = "".join(f"\n**{goal.row.lab}:** {goal.note}\n" for goal in goals if goal.note)
    text = f"""# Results

Medians from a cold L2 cache, on an {run["gpu"]} with CUDA {run["cuda_toolkit"]} and a driver for
CUDA {run["cuda_driver"]}. Its ceilings measured {float(run["copy_ceiling"]) / 1e9:,.0f} GB/s for a \
copy, {float(run["fp32_ceiling"]) / 1e12:.1f} TFLOP/s in fp32 and
{float(run["fp64_ceiling"]) / 1e12:.1f} TFLOP/s in fp64. [Benchmarks](benchmarks.md) has the method, \
and
[benchmarks/results/h100](../benchmarks/results/h100) every rung.
{provenance()} These commands make this page:

```sh
./warpcamp bench --out benchmarks/results/h100
python3 benchmarks/pytorch/time_peers.py benchmarks/results/h100
python3 benchmarks/summarize.py
```

## Top rungs against their targets

![The table below, as bars](results.svg)

{table(["Lab", "Workload", "Against", "Target", "Reached"], [goal_cells(g) for g in goals])}"""
    text += notes
    heads = [
        "Lab",
        "Workload",
        "Top rung",
        "us",
        "Rate",
        "Over solution",
        "Over peer",
        "Of ceiling",
    ]
    for track in TRACKS:
        text += f"\n## {track}\n\n"
        if track in NOTES:
            text += NOTES[track] + "\n\n"
        text += table(heads, [row_cells(row) for row in rows if row.track == track])
    return text


def chart(goals: list[Goal]) -> str:
    """A bar for the first target of each lab."""
    shown = list({goal.row.lab: goal for goal in reversed(goals)}.values())[::-1]
    left, unit, step, top, longest = 140, 220, 22, 34, 1.6
    bottom = top + step * len(shown)
    shapes = [
        f'<rect width="760" height="{bottom + 10}" fill="#fff"/>',
        f'<text x="{left + unit}" y="20" text-anchor="middle">as fast as the peer or ceiling</text>',
    ]
    for index, goal in enumerate(shown):
        y, width = top + step * index, round(unit * min(goal.reached, longest))
        colour = "#2b7bba" if goal.is_met else "#d9822b"
        note = f"{goal.reached:.2f}x {goal.against}"
        note += "" if goal.is_met else f" (target {goal.target:.2f}x)"
        shapes += [
            f'<text x="{left - 8}" y="{y + 13}" text-anchor="end">{escape(goal.row.lab)}</text>',
            f'<rect x="{left}" y="{y}" width="{width}" height="16" fill="{colour}"/>',
            f'<text x="{left + max(width, unit) + 8}" y="{y + 13}">{escape(note)}</text>',
        ]
        if goal.reached > longest:  # A gap marks a bar that has been cut short.
            shapes.append(f'<path d="M{left + width - 24} {y}v16" stroke="#fff" stroke-width="5"/>')
    shapes.append(f'<path d="M{left + unit} 26V{bottom}" stroke="#222" stroke-dasharray="3"/>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 {bottom + 10}" width="760" '
        'font-family="sans-serif" font-size="13" fill="#222">\n' + "\n".join(shapes) + "\n</svg>\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only say whether they are current")
    check = parser.parse_args().check
    if needless := [rung for path in RESULTS.glob("*.json") for rung in needless_rungs(path)]:
        parser.exit(1, f"No faster than the rung below: {', '.join(needless)}.\n")
    manifests = [
        manifest
        for track in TRACKS
        for manifest in sorted(
            ROOT.glob(f"labs/{track}/*/lab.json"), key=lambda m: load(m)["number"]
        )
    ]
    rows = [row for manifest in manifests for row in rows_of(manifest)]
    goals = [goal_of(target, rows) for target in load(ROOT / "benchmarks/targets.json")["targets"]]
    if unexplained := [goal.row.lab for goal in goals if not goal.is_met and not goal.note]:
        parser.exit(1, f"Give targets.json a note of what limits {', '.join(unexplained)}.\n")
    for name, text in (("docs/results.md", page(rows, goals)), ("docs/results.svg", chart(goals))):
        if not check:
            (ROOT / name).write_text(text, encoding="utf-8")
        elif (ROOT / name).read_text(encoding="utf-8") != text:
            parser.exit(1, f"{name} is out of date. Run benchmarks/summarize.py.\n")


if __name__ == "__main__":
    main()
