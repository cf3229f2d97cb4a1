"""Writes docs/results.md, its chart and the README's table from the results and targets.json."""

import argparse
import math
import re
from html import escape
from pathlib import Path

from results import (
    PEERS,
    ROOT,
    Json,
    Lab,
    keep_only_medians,
    load,
    read_labs,
    read_ways,
    seconds,
)
from tables import table
from ways import languages_section, many_ways_section

HEADLINE = ("tensor-cores", "sgemm", "attention", "conv2d", "softmax", "sort")
# On one GPU their peer is a plainer way to do the work, and no library.
BASELINES = ("streams", "graphs", "weather", "peer-halo", "allreduce")
NOTES = {
    "essentials": "memory, streams and graphs mostly time the host and its link to the GPU.",
    "multi-gpu": "All parts shared one GPU, so these figures say nothing about scaling, NCCL or NVSHMEM.",
    "llm": "A target against a copy is for the first workload: a few tokens take the 4 us of any launch.",
    "ai": "conv2d's rate counts the flops of Winograd's method. Multiply by 2.25 for the usual one.",
}


def rate(entry: Json) -> str:
    # Beyond this many operations a byte, arithmetic is what is worth counting.
    flops, moved = entry.get("flops_per_second", 0), entry.get("bytes_per_second", 0)
    if flops > 10 * moved:
        return f"{flops / 1e12:,.{1 if flops >= 1e12 else 3}f} TFLOP/s"
    return f"{moved / 1e9:,.{0 if moved >= 1e11 else 2}f} GB/s"


def beside_target(reached: float, target: Json, key: str) -> str:
    if key not in target or reached >= target[key]:
        return f"{reached:.2f}x"
    if "note" not in target:
        raise SystemExit(f"Give targets.json a note of what limits {target['lab']}.")
    return f"{reached:.3f}x, **short**"


def notes_of(targets: list[Json]) -> str:
    return "".join(f"\n- **{each['lab']}:** {each['note']}" for each in targets if "note" in each)


def suites_section(labs: list[Lab], targets: list[Json]) -> str:
    lines = []
    for lab in labs:
        target = next((each for each in targets if each["lab"] == lab.name), {})
        lines.append(
            [
                f"[{lab.name}](#{lab.name})",
                lab.peer,
                beside_target(lab.mean, target, "mean"),
                beside_target(lab.worst.over_peer(), target, "worst"),
                lab.worst.workload,
                ", ".join(
                    f"{key} {target[key]:.2f}x" for key in ("mean", "worst") if key in target
                ),
            ]
        )
    return table(["Lab", "Peer", "Mean", "Worst", "Where", "Target"], lines) + notes_of(targets)


def shapes_section(labs: list[Lab], targets: list[Json]) -> str:
    lines = []
    for target in targets:
        lab = next(each for each in labs if each.name == target["lab"])
        shape = next(each for each in lab.shapes if target["workload"] in each.workload)
        rung = target.get("rung", shape.top)
        if "peer" in target:
            key, against, reached = "peer", lab.peer, shape.over_peer(rung)
        else:
            entry = shape.ladder[rung]
            key, against = "ceiling", "the fp32 ceiling" if "TFLOP" in rate(entry) else "a copy"
            # Where several sweeps are fused, the ceiling is what they would take one by one.
            reached = entry["share_of_ceiling"] * target.get("sweeps", 1)
        cells = [against, beside_target(reached, target, key), f"{target[key]:.2f}x"]
        lines.append([lab.name, rung, shape.workload, *cells])
    heads = ["Lab", "Rung", "Workload", "Against", "Reached", "Target"]
    return table(heads, lines) + notes_of(targets)


def lab_section(lab: Lab) -> str:
    lines = []
    for shape in lab.shapes:
        top = shape.ladder[shape.top]
        cells = {"Workload": shape.workload, "us": f"{seconds(top) * 1e6:,.1f}", "Rate": rate(top)}
        if "items_per_second" in top:
            cells[f"{lab.items.capitalize()}/s"] = f"{top['items_per_second']:,.0f}"
        if "share_of_ceiling" in top:
            cells["Of ceiling"] = f"{top['share_of_ceiling']:.0%}"
        if shape.top != "solution":
            cells["Over solution"] = f"{seconds(shape.ladder['solution']) / seconds(top):.2f}x"
        for name, entry in shape.peers.items():
            cells[f"Over {PEERS[name]}"] = f"{seconds(entry) / seconds(top):.2f}x"
        lines.append(list(cells.values()))
    return f"\n### {lab.name}\n\nAt `{lab.shapes[0].top}`:\n\n{table(list(cells), lines)}"


def run_line(folder: Path, labs: list[Lab]) -> list[str]:
    run = load(next(lab.file for lab in labs if lab.run == folder))["context"]
    copy, fp32, fp64 = (float(run[f"{name}_ceiling"]) for name in ("copy", "fp32", "fp64"))
    listed = folder / "versions.txt"
    versions = listed.read_text(encoding="utf-8").splitlines() if listed.exists() else []
    return [
        f"[{folder.name}](../{folder.relative_to(ROOT)})",
        run["gpu"],
        f"{copy / 1e9:,.0f} GB/s",
        f"{fp32 / 1e12:.1f} TFLOP/s",
        f"{fp64 / 1e12:.1f} TFLOP/s",
        ", ".join([f"CUDA {run['cuda_toolkit']}", *versions]),
    ]


def page(labs: list[Lab], targets: Json) -> str:
    runs = [run_line(folder, labs) for folder in dict.fromkeys(lab.run for lab in labs)]
    text = f"""# Results

Medians from a cold L2 cache. [Benchmarks](benchmarks.md) has the method. All figures of a lab and its peer
are from one of these runs, whose folders also have the times of the lower rungs.

{table(["Run", "GPU", "A copy", "fp32", "fp64", "Versions"], runs)}

## Across shapes

Each top rung's speed as a multiple of its peer's, over a suite of ten shapes or more: the geometric
mean, and the worst case. Where there are two peers, such as two versions of CCCL, the faster counts.

![The table below, as bars](results.svg)

{suites_section([lab for lab in labs if lab.peer], targets["suites"])}

## Targets at one shape

{shapes_section(labs, targets["shapes"])}

## One problem in many ways

{many_ways_section(labs)}{languages_section(read_ways())}"""
    for track in dict.fromkeys(lab.track for lab in labs):
        text += f"\n## {track}\n" + (f"\n{NOTES[track]}\n" if track in NOTES else "")
        text += "".join(lab_section(lab) for lab in labs if lab.track == track)
    return text


def chart(labs: list[Lab]) -> str:
    """A bar from each suite's worst shape to its best, with a dot at the mean."""
    level, octave, step, top = 350, 44, 22, 34
    bottom = top + step * len(labs)

    def x_of(ratio: float) -> int:
        return round(level + octave * math.log2(ratio))

    marks = [f'<rect width="820" height="{bottom + 10}" fill="#fff"/>']
    for ratio in (0.0625, 0.25, 0.5, 1, 2, 4, 8, 16):
        colour = "#222" if ratio == 1 else "#ddd"
        marks += [
            f'<text x="{x_of(ratio)}" y="20" text-anchor="middle">{ratio}x</text>',
            f'<path d="M{x_of(ratio)} 26V{bottom}" stroke="{colour}"/>',
        ]
    for index, lab in enumerate(sorted(labs, key=lambda lab: -lab.mean)):
        y = top + step * index + 8
        ratios = [shape.over_peer() for shape in lab.shapes]
        span = f"M{x_of(min(ratios))} {y}H{x_of(max(ratios))}"
        colour = "#2b7bba" if lab.mean >= 1 else "#d9822b"
        marks += [
            f'<text x="130" y="{y + 5}" text-anchor="end">{escape(lab.name)}</text>',
            f'<path d="{span}" stroke="{colour}" stroke-width="8" opacity="0.35"/>',
            f'<circle cx="{x_of(lab.mean)}" cy="{y}" r="5" fill="{colour}"/>',
            f'<text x="560" y="{y + 5}">{lab.mean:.2f}x {escape(lab.stronger_peer)}</text>',
        ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 820 {bottom + 10}" width="820" '
        'font-family="sans-serif" font-size="13" fill="#222">\n' + "\n".join(marks) + "\n</svg>\n"
    )


def readme(labs: list[Lab]) -> str:
    chosen = [lab for name in HEADLINE for lab in labs if lab.name == name]
    lines = [
        [lab.name, lab.peer, f"{lab.mean:.2f}x", f"{lab.worst.over_peer():.2f}x"] for lab in chosen
    ]
    headline = table(["Ladder", "Beside", "Geometric mean", "Worst shape"], lines)
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    return re.sub(r"^\| Ladder \|.*\n(\|.*\n)*", headline, text, flags=re.MULTILINE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only say whether they are current")
    check = parser.parse_args().check
    labs = read_labs()
    # One `bench` gives all of its labs the same seed.
    seeds = {(lab.run, load(lab.file)["context"]["seed"]) for lab in labs}
    if len(seeds) > len(dict(seeds)):
        parser.exit(1, "A folder of results mixes several runs. Give each a folder of its own.\n")
    if needless := [rung for lab in labs for rung in lab.needless_rungs()]:
        parser.exit(1, f"Under 2% faster than the rung below: {', '.join(needless)}.\n")
    if not check:
        keep_only_medians()
    texts = {
        "docs/results.md": page(labs, load(ROOT / "benchmarks/targets.json")),
        "docs/results.svg": chart([lab for lab in labs if lab.peer and lab.name not in BASELINES]),
        "README.md": readme(labs),
    }
    for name, text in texts.items():
        if not check:
            (ROOT / name).write_text(text, encoding="utf-8")
        elif (ROOT / name).read_text(encoding="utf-8") != text:
            parser.exit(1, f"{name} is out of date. Run benchmarks/summarize.py.\n")


if __name__ == "__main__":
    main()
