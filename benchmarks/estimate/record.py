#!/usr/bin/env python3
"""Times files on each lab's goal workload, on this machine's GPU, for the estimate to be held to.

A set is `ladders`, or a folder of tests/estimate. Its times replace those that OUT has.
"""

import argparse
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

ROOT = Path(__file__).resolve().parents[2]


def bench(program: str, words: list[str], *flags: str) -> dict[str, Any]:
    with TemporaryDirectory() as out:
        command = [program, "bench", "--goal", "--json", "--out", out, *words, "--", *flags]
        result: dict[str, Any] = json.loads(
            subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
        )
        return result


def jobs_of(name: str) -> list[list[str]]:
    if name == "ladders":
        return [[manifest.parent.name] for manifest in sorted(ROOT.glob("labs/*/*/lab.json"))]
    folders = sorted((ROOT / "tests/estimate" / name).iterdir())
    return [[lab.name, "--file", *map(str, sorted(lab.glob("*.cu")))] for lab in folders]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--labs", nargs="+", help="only these, and keep the others' times")
    parser.add_argument("--program", default=str(ROOT / "warpcamp"))
    options = parser.parse_args()
    record: dict[str, Any] = {"format": 1}
    if options.out.exists():
        record = json.loads(options.out.read_text())
    jobs = [(name, words) for name in options.sets for words in jobs_of(name)]
    if options.labs:
        jobs = [(name, words) for name, words in jobs if words[0] in options.labs]
    else:
        record |= {name: {} for name in options.sets}
    # Compiling is most of the work, and only the timing needs the GPU to itself.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda job: bench(options.program, job[1], "--benchmark_filter=^$"), jobs))
    for name, words in jobs:
        result = bench(options.program, words)
        for lab in result.get("labs", []):
            record["gpu"] = result["gpu"]
            times = {row["name"]: float(f"{row['seconds']:.4g}") for row in lab["rows"]}
            if times:
                record[name][lab["id"]] = {"workload": lab["rows"][0]["workload"], "seconds": times}
            print(lab["id"], len(times), *lab["notes"], flush=True)
        options.out.write_text(json.dumps(record, indent=1) + "\n")


if __name__ == "__main__":
    main()
