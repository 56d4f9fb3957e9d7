"""A tiny input for `prior`."""

import numpy as np

CONSENSUS = "TGACTCAG"


def write_prior_inputs(directory):
    """Writes 60 genes, five with a site of TF1 upstream, and returns the paths by option name."""
    gene_count, spacing = 60, 2000
    bases = np.random.default_rng(0).choice(list("ACGT"), gene_count * spacing)
    starts = np.arange(gene_count) * spacing + 1000
    for start in starts[:5]:
        bases[start - 150 : start - 150 + len(CONSENSUS)] = list(CONSENSUS)
    counts = [
        f"{base} [ {' '.join('97' if letter == base else '1' for letter in CONSENSUS)} ]\n"
        for base in "ACGT"
    ]
    genes = [
        f"chr1\t{start}\t{start + 900}\tg{index}\t0\t+\n" for index, start in enumerate(starts)
    ]
    contents = {
        "genome.fa": f">chr1\n{''.join(bases)}\n",
        "annotation.bed": "".join(genes),
        "motifs.jaspar": ">M1\tTF1\n" + "".join(counts),
    }
    for name, content in contents.items():
        (directory / name).write_text(content)
    return {name.split(".")[0]: directory / name for name in contents}
