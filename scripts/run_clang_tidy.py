"""Runs clang-tidy on the translation units of build/, except those that passed before.

    run_clang_tidy.py [PATTERN]    only the units whose path matches the regular expression

A unit is identified by its flags, the project files that it includes and the configuration, so
the results are shared between checkouts.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CLANG_TIDY = "clang-tidy-22"
CACHE_DIRECTORY = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "regwire-tidy"
INCLUDE_DIRECTORIES = [ROOT / name for name in ("", "include", "src", "tests", "cli")]
# Clang cannot read the headers that GCC precompiled.
GCC_ONLY_FLAGS = re.compile(r"-Winvalid-pch|-fpch-preprocess|-include \S*cmake_pch.hxx|-o \S+")


@cache
def list_direct_includes(file: Path) -> list[Path]:
    names = re.findall(r'#include "([^"]+)"', file.read_text())
    directories = [file.parent, *INCLUDE_DIRECTORIES]
    candidates = (directory / name for name in names for directory in directories)
    return [path.resolve() for path in candidates if path.is_file()]


def compute_unit_hash(file: Path, flags: list[str]) -> str:
    sources, pending = set(), [file]
    while pending:
        if (source := pending.pop()) not in sources:
            sources.add(source)
            pending += list_direct_includes(source)
    digest = hashlib.sha256(f"{CLANG_TIDY} {flags}".replace(str(ROOT), "").encode())
    for source in sorted([*sources, ROOT / ".clang-tidy"]):
        digest.update(source.read_bytes())
    return digest.hexdigest()


def list_units() -> dict[Path, list[str]]:
    """Maps each source file to its compiler flags."""
    units = {}
    for entry in json.loads((ROOT / "build/compile_commands.json").read_text()):
        if not re.search(r"cmake_pch|/site-packages/|/generated/", entry["file"]):
            arguments = shlex.split(GCC_ONLY_FLAGS.sub("", entry["command"]))[1:]
            units[Path(entry["file"])] = [a for a in arguments if a not in ("-c", entry["file"])]
    library_flags = next(flags for file, flags in units.items() if file.name == "unity_io_cxx.cxx")
    unbuilt = [*ROOT.glob("examples/**/*.cpp"), *ROOT.glob("tests/fuzz/*.cpp")]
    return {file: [*library_flags, f"-I{ROOT / 'tests'}"] for file in unbuilt} | units


def check_unit(file: Path, flags: list[str]) -> bool:
    stamp = CACHE_DIRECTORY / compute_unit_hash(file, flags)
    if stamp.exists():
        return True
    library_flags = subprocess.check_output([ROOT / "scripts/stdlib-flags"], text=True).split()
    configuration = f"--config-file={ROOT / '.clang-tidy'}"
    command = [CLANG_TIDY, "--quiet", configuration, str(file), "--", *flags, *library_flags]
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode != 0:
        print(process.stdout or process.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    pattern = sys.argv[1] if len(sys.argv) > 1 else ""
    units = {file: flags for file, flags in list_units().items() if re.search(pattern, str(file))}
    if not units:
        sys.exit(f"no translation unit matches {pattern!r}")
    CACHE_DIRECTORY.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(int(os.environ.get("JOBS", "1"))) as pool:
        outcomes = list(pool.map(check_unit, units, units.values()))
    print(f"clang-tidy: {sum(outcomes)} of {len(units)} translation units are clean")
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
