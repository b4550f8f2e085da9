"""Check with uv's resolver that no supported system has to compile a required library."""

import subprocess
import sys
from itertools import product
from pathlib import Path

from uv import find_uv_bin

ROOT = Path(__file__).resolve().parents[1]
SYSTEMS = ("x86_64-pc-windows-msvc", "x86_64-manylinux_2_28", "aarch64-apple-darwin")
PYTHONS = ("3.11", "3.12", "3.13", "3.14")


def lack(system, python):
    """The resolver's complaint, if it has one."""
    command = [find_uv_bin(), "pip", "compile", "pyproject.toml", "-c", "constraints.txt"]
    command += ["--only-binary", ":all:", "--python-platform", system, "--python-version", python]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    return f"{system}, Python {python}:\n{done.stderr}" if done.returncode else None


def main(*systems):
    targets = list(product(systems or SYSTEMS, PYTHONS))
    if complaints := [complaint for target in targets if (complaint := lack(*target))]:
        sys.exit("\n".join(complaints))
    print(f"Every required library has a wheel for each of {len(targets)} systems and Pythons")


if __name__ == "__main__":
    main(*sys.argv[1:])
