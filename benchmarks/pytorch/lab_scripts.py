"""Finds each solutions/LAB/pytorch.py: how to call that lab, and what PyTorch does in its place."""

from importlib.util import module_from_spec, spec_from_file_location
from types import ModuleType

from modules import ROOT

SCRIPTS = {path.parent.name: path for path in ROOT.glob("solutions/*/pytorch.py")}


def script_of(lab: str) -> ModuleType:
    # `import` could not tell these apart, as they share a name.
    spec = spec_from_file_location(f"{lab}_pytorch", SCRIPTS[lab])
    assert spec is not None and spec.loader is not None
    script = module_from_spec(spec)
    spec.loader.exec_module(script)
    return script


def labs_with(function: str) -> list[str]:
    return [lab for lab in sorted(SCRIPTS) if hasattr(script_of(lab), function)]
