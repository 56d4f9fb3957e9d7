"""Writes docs/reproduction.md, which compares measured and published results, and its plots."""

import argparse
import warnings
from pathlib import Path

import regwire

from bench.harness import ROOT, get_data_directory
from bench.reproduce import ecoli, fly, scores, simulations, yeast
from bench.reproduce.config import SCALES, ReproductionConfig

SECTIONS = {
    "random": simulations.render_random_networks,
    "sensitivity": simulations.render_sensitivity,
    "module": simulations.render_rewired_module,
    "ecoli": ecoli.render_section,
    "graph": ecoli.render_graph_term,
    "misfit": scores.render_misfit,
    "corrupted": scores.render_coregulation,
    "doublesex": scores.render_doublesex,
    "fly": fly.render_section,
    "yeast": yeast.render_section,
}

PAGE_HEADER = """\
# The published results, reproduced

Our figures beside those of the NetREX paper (Wang et al. 2018, Nat Commun 9:4061). `make reproduce`
writes this page from the data sets in `REGWIRE_DATA`, so edit `bench/reproduce/`, not the page.
[NetREX](methods/netrex.md#the-reproduction) lists its options.
"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.reproduce", description=__doc__)
    add = parser.add_argument
    add("--scale", choices=SCALES, default="standard", help="paper: the full grid; tiny: tests")
    add("--solver", choices=["block", "palm"], default="block", help="NetREX's solver")
    add(
        "--dream5",
        nargs=3,
        type=Path,
        default=(),
        metavar=("EXPRESSION", "GOLD", "GENE_IDS"),
        help="the challenge's own files for network 3",
    )
    add("--sections", nargs="+", choices=SECTIONS, help="print these sections; write no page")
    add("--docs", type=Path, default=ROOT / "docs", help="output directory for the page and plots")
    add("--cache", type=Path, help="directory in which measurements are cached")
    add("--refresh", nargs="+", default=(), help="cache entries to recompute, such as '*infer'")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    cache_key = f"{arguments.scale}-{arguments.solver}{'-dream5' if arguments.dream5 else ''}"
    config = ReproductionConfig(
        scale=SCALES[arguments.scale],
        data_directory=get_data_directory(),
        docs_directory=arguments.docs,
        solver=arguments.solver,
        dream5_paths=tuple(arguments.dream5),
        cache_directory=arguments.cache / cache_key if arguments.cache else None,
    )
    for pattern in arguments.refresh:
        config.invalidate_cache(pattern)
    # The grids deliberately include settings and priors that cause warnings.
    warnings.simplefilter("ignore", regwire.RegwireWarning)
    blocks = [block for name in arguments.sections or SECTIONS for block in SECTIONS[name](config)]
    if arguments.sections:
        print("\n".join(blocks))
    else:
        (config.docs_directory / "reproduction.md").write_text("\n".join([PAGE_HEADER, *blocks]))


if __name__ == "__main__":
    main()
