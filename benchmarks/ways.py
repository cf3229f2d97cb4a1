"""The sections of the results page on other languages."""

import re
from pathlib import Path
from statistics import geometric_mean

from results import ROOT, Lab, seconds
from tables import table

# What it is written in, its lab, its row there, and its file.
RDF_WAYS = (
    ("CUDA, the top rung", "rdf", "3-prepare-atoms", "solutions/rdf/3-prepare-atoms.cu"),
    ("CUDA", "rdf", "solution", "labs/hpc/rdf/solution.cu"),
    ("Numba", "rdf", "numba", "labs/hpc/rdf/ways/numba/solution.py"),
    ("CuPy", "rdf", "cupy", "labs/hpc/rdf/ways/cupy/solution.py"),
    ("Thrust", "directives", "vendor", "solutions/directives/vendor.cu"),
    ("standard algorithms", "stdpar", "solution", "labs/hpc/stdpar/solution.cu"),
    ("standard algorithms, the top rung", "stdpar", "2-more-items", "solutions/stdpar/2-more-items.cu"),
    ("OpenACC", "directives", "solution", "labs/hpc/directives/solution.cu"),
    ("OpenACC, the top rung", "directives", "2-gang-private", "solutions/directives/2-gang-private.cu"),
    ("OpenMP", "directives", "1-openmp", "solutions/directives/1-openmp.cu"),
    ("Fortran with OpenACC", "directives", "fortran", "labs/hpc/directives/ways/fortran/solution.f90"),
)  # fmt: skip
COMMENT_OR_BLANK = re.compile(r"\s*(//|# |!(?!\$)|$)")


def lines_of_code(file: Path) -> int:
    """With those of the headers that it takes from its ladder."""
    text = file.read_text(encoding="utf-8")
    headers = [file.parent / name for name in re.findall(r'#include "(\w+\.cuh)"', text)]
    own = sum(not COMMENT_OR_BLANK.match(line) for line in text.splitlines())
    return own + sum(map(lines_of_code, headers))


def many_ways_section(labs: list[Lab]) -> str:
    chosen = {lab.name: lab for lab in labs if lab.name in {way[1] for way in RDF_WAYS}}
    if len({(lab.run, lab.shapes[0].workload) for lab in chosen.values()}) > 1:
        raise SystemExit(f"{', '.join(chosen)} must be timed in one run, on one workload.")
    first = {name: lab.shapes[0] for name, lab in chosen.items()}
    entries = {name: shape.ladder | shape.ways | shape.peers for name, shape in first.items()}
    lines = []
    for title, lab, row, file in RDF_WAYS:
        time = seconds(entries[lab][row])
        figures = f"{time * 1e3:,.2f}", f"{seconds(entries['rdf']['solution']) / time:.3f}x"
        lines.append([f"[{title}](../{file})", *figures, str(lines_of_code(ROOT / file))])
    return f"""The radial distribution function at {first["rdf"].workload}, from one run. Each row is a
lab's solution unless it says otherwise. Thrust and the directives start from the host's arrays, and their
times include the copies. Directives are GCC 12's. Lines are those that are neither blank nor comments.

{table(["Way", "ms", "Speed, of CUDA's", "Lines"], lines)}"""


def languages_section(ways: list[tuple[Lab, str]]) -> str:
    lines = []
    for lab, way in ways:
        if not lab.peer or way not in lab.shapes[0].ways:
            continue
        first, ratios = lab.shapes[0], [shape.over_peer(way) for shape in lab.shapes]
        figures = ratios[0], geometric_mean(ratios), min(ratios)
        cells = [f"{lab.name}:{way}", lab.peer, first.workload]
        lines.append(cells + [f"{each:.2f}x" for each in figures])
    if not lines:
        return ""
    return f"""
## Other languages

The solutions of the lessons in [Python and Fortran](languages.md), as multiples of the speed of their lab's peer.

{table(["Way", "Peer", "First workload", "There", "Mean", "Worst"], lines)}"""
