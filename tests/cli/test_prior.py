"""`regwire prior` on synthetic genomes with planted sites."""

import gzip
import itertools

import numpy as np
import pandas as pd
import pytest

from tests.support.runs import Run, get_edge_pairs

GENE_COUNT, GENE_SPACING, GENE_LENGTH = 120, 3000, 900
CONSENSUS = {"G000": "TGACGCAATC", "G001": "GGTTAACAGC"}
CHROMOSOMES = ["chrI", "chrII"]


def reverse_complement(bases):
    return bases[::-1].translate(str.maketrans("ACGT", "TGCA"))


def make_counts(consensus):
    return np.array([[91 if base == letter else 3 for base in "ACGT"] for letter in consensus])


def list_genes():
    """Name, chromosome, zero-based start and strand."""
    for index in range(GENE_COUNT):
        start = 1500 + index // 2 * GENE_SPACING
        yield f"G{index:03}", CHROMOSOMES[index % 2], start, "+-"[index // 2 % 2]


def draw_genome(seed=1):
    """Promoters range from 25% to 65% GC. Every tenth gene has a site of G000, on either strand."""
    rng = np.random.default_rng(seed)
    genome, sites = {}, {}
    for name in CHROMOSOMES:
        gc = rng.uniform(0.25, 0.65, GENE_COUNT // 2 + 1).repeat(GENE_SPACING)
        genome[name] = np.array(list("ATCG"))[
            2 * (rng.random(gc.size) < gc) + rng.integers(0, 2, gc.size)
        ]
    for index, (gene, chromosome, start, strand) in enumerate(list_genes()):
        is_forward = strand == "+"
        codon = start if is_forward else start + GENE_LENGTH - 3
        genome[chromosome][codon : codon + 3] = list("ATG" if is_forward else "CAT")
        if index % 10 == 3:
            position = start - 250 if is_forward else start + GENE_LENGTH + 240
            site_strand = "+-"[index // 30 % 2]
            bases = (
                CONSENSUS["G000"] if site_strand == "+" else reverse_complement(CONSENSUS["G000"])
            )
            genome[chromosome][position : position + 10] = list(bases)
            sites[gene] = (chromosome, position, position + 10, site_strand)
    return {name: "".join(bases) for name, bases in genome.items()}, sites


GENOME, SITES = draw_genome()


def format_fasta(genome):
    return "".join(
        f">{name} description\n"
        + "".join(bases[start : start + 70] + "\n" for start in range(0, len(bases), 70))
        for name, bases in genome.items()
    )


def format_annotation(layout="gff", shift=0):
    rows = []
    for gene, chromosome, start, strand in list_genes():
        span = f"{start + 1 + shift}\t{start + GENE_LENGTH + shift}\t.\t{strand}\t0"
        if layout == "gff":
            rows.append(f"{chromosome}\t.\tgene\t{span}\tID=id{gene};Name={gene};locus_tag=b{gene}")
            rows.append(f"{chromosome}\t.\tCDS\t{span}\tID=cds{gene};Parent=id{gene}")
        elif layout == "gtf":
            rows.append(f'{chromosome}\t.\texon\t{span}\tgene_id "id{gene}"; gene_name "{gene}";')
        else:
            rows.append(f"{chromosome}\t{start}\t{start + GENE_LENGTH}\t{gene}\t0\t{strand}")
    return "\n".join(rows) + "\n"


def format_rows(matrix, is_numbered=False):
    return "".join(
        "\t".join(map(str, [index + 1] * is_numbered + list(row))) + "\n"
        for index, row in enumerate(matrix)
    )


def format_motifs(layout="jaspar", names=None):
    text = "MEME version 4\n\nALPHABET= ACGT\n\n" if layout == "meme" else ""
    for index, (tf, consensus) in enumerate(CONSENSUS.items()):
        name, counts = (names or {}).get(tf, tf), make_counts(consensus)
        base_rows = "".join(
            f"{base} [ {' '.join(map(str, row))} ]\n"
            for base, row in zip("ACGT", counts.T, strict=True)
        )
        frequencies = counts / 100
        text += {
            "jaspar": f">M{index}\t{name}\n{base_rows}",
            "meme": f"MOTIF M{index} {name}\nletter-probability matrix: alength= 4 w= 10 "
            f"nsites= 100\n{format_rows(frequencies)}\n",
            "transfac": f"AC M{index}\nXX\nID {name}\nP0\tA\tC\tG\tT\n"
            f"{format_rows(counts, True)}XX\n//\n",
            "homer": f">{consensus}\t{name}(bZIP)/Cell-ChIP-Seq/Homer\t6.5\n"
            f"{format_rows(frequencies)}",
            "cisbp": f"TF\tT{index}\nTF Name\t{name}\nMotif\tM{index}\nPos\tA\tC\tG\tT\n"
            f"{format_rows(frequencies, True)}\n",
        }[layout]
    return text


@pytest.fixture
def build_prior(cli, tmp_path):
    """Each keyword is an input option with the content of its file, or None to omit it."""

    def build(*options, code=0, **contents):
        directory = tmp_path / str(len(list(tmp_path.iterdir())))
        directory.mkdir()
        defaults = {
            "genome": format_fasta(GENOME),
            "annotation": format_annotation(),
            "motifs": format_motifs(),
        }
        for name, content in (defaults | contents).items():
            if content is not None:
                (directory / name).write_bytes(
                    content.encode() if isinstance(content, str) else content
                )
                options += (f"--{name.replace('_', '-')}", directory / name)
        return Run(
            directory / "prior", cli("prior", *options, "-o", directory / "prior", code=code).stderr
        )

    return build


def get_best_targets(run, count, tf="G000"):
    return set(run.edges.query("source == @tf").target.head(count))


def test_planted_sites_are_found_on_both_strands(build_prior):
    run = build_prior()
    assert list(run.edges.columns) == ["source", "target", "score"]
    assert run.edges.score.is_monotonic_decreasing
    sites = run.read_table("sites").query("source == 'G000'").set_index("target")
    found = {
        gene: tuple(sites.loc[gene, ["chromosome", "start", "end", "strand"]]) for gene in SITES
    }
    assert found == SITES
    assert {strand for *_, strand in SITES.values()} == {"+", "-"}
    assert len(get_best_targets(run, 14) & set(SITES)) >= 11


def test_the_ranking_vanishes_when_the_motif_is_shuffled(build_prior):
    swapped = build_prior(motifs=format_motifs(names={"G000": "G001", "G001": "G000"}))
    assert len(get_best_targets(swapped, 12) & set(SITES)) <= 3


def test_site_scores_and_p_values_equal_an_exhaustive_enumeration(build_prior):
    counts = np.random.default_rng(2).integers(0, 30, (7, 4))
    counts[:, 0] += 120 - counts.sum(axis=1)
    run = build_prior(motifs=">G005\n" + format_rows(counts))
    gc = run.record["background_gc"]
    background = np.array([1 - gc, gc, gc, 1 - gc]) / 2
    log_odds = np.log2(0.99 * counts / 120 / background + 0.01)
    words = np.array(list(itertools.product(range(4), repeat=7)))
    word_scores, probabilities = (
        log_odds[np.arange(7), words].sum(axis=1),
        background[words].prod(axis=1),
    )
    sites = run.read_table("sites")
    assert len(sites) == 20
    for site in sites.itertuples():
        bases = GENOME[site.chromosome][site.start : site.end]
        bases = bases if site.strand == "+" else reverse_complement(bases)
        score = sum(log_odds[position, "ACGT".index(base)] for position, base in enumerate(bases))
        assert site.score == pytest.approx(score, abs=1e-4)
        bounds = [probabilities[word_scores >= score + margin].sum() for margin in (0.07, -0.07)]
        assert bounds[0] <= site.p_value <= bounds[1] * (1 + 1e-9)


def test_sites_at_chromosome_ends_are_found_and_none_spans_an_n(build_prior):
    site, filler = CONSENSUS["G000"], "AT" * 200
    genome = {
        "a": site + filler,
        "b": filler + reverse_complement(site),
        "c": site[:5] + "N" + site[6:] + filler,
    }
    genome |= dict.fromkeys("defg", filler)
    genes = dict.fromkeys(genome, "200\t300\t{}\t0\t+") | {"b": "100\t200\t{}\t0\t-"}
    annotation = "".join(f"{name}\t{row.format(name.upper())}\n" for name, row in genes.items())
    sites = build_prior(genome=format_fasta(genome), annotation=annotation).read_table("sites")
    sites = sites.query("source == 'G000' and score > 5")
    assert set(zip(sites.target, sites.start, sites.end, sites.strand, strict=True)) == {
        ("A", 0, 10, "+"),
        ("B", 400, 410, "-"),
    }


def test_gc_rich_promoters_do_not_collect_gc_rich_motifs(build_prior):
    rng = np.random.default_rng(3)
    motifs = "".join(
        f">T{index}\n{format_rows(make_counts(rng.choice(list('CG'), 8)))}" for index in range(30)
    )
    degrees = build_prior(motifs=motifs).edges.target.value_counts()
    gc_counts = {}
    for gene, chromosome, start, strand in list_genes():
        first = start - 500 if strand == "+" else start + GENE_LENGTH
        gc_counts[gene] = sum(base in "CG" for base in GENOME[chromosome][first : first + 500])
    assert pd.Series(gc_counts).corr(degrees.reindex(gc_counts, fill_value=0)) < 0.3


@pytest.mark.parametrize(
    "contents",
    [
        *({"motifs": format_motifs(layout)} for layout in ("meme", "transfac", "homer", "cisbp")),
        {"motifs": format_motifs().replace("\n", "\r\n")},
        {"motifs": format_motifs(names={"G000": "g000.H12CORE.0.P.B"})},
        {
            "motifs": format_motifs(names={"G000": "x", "G001": "y"}),
            "motif_map": "M0,G000\nM1,G001\n",
        },
        {
            "motifs": format_motifs(names={"G000": "Relative"}),
            "aliases": "from,to\nRelative,G000\n",
        },
        *({"annotation": format_annotation(layout)} for layout in ("gtf", "bed")),
        {"genome": gzip.compress(format_fasta(GENOME).lower().encode())},
        {"genome": format_fasta({"2": GENOME["chrII"], "other": "ACGT", "1": GENOME["chrI"]})},
    ],
    ids=lambda contents: "-".join(contents),
)
def test_other_formats_give_the_same_prior(build_prior, contents):
    pd.testing.assert_frame_equal(build_prior(**contents).edges, build_prior().edges, atol=1e-4)


def test_the_result_does_not_depend_on_the_threads(build_prior):
    motifs = "".join(
        format_motifs(names={"G000": f"A{index}", "G001": f"B{index}"}) for index in range(9)
    )
    runs = [build_prior("--threads", count, motifs=motifs) for count in (1, 3)]
    assert runs[0].read_table("sites").equals(runs[1].read_table("sites"))


def test_a_dimer_counts_for_both_partners_and_a_tf_takes_its_best_motif(build_prior):
    edges = build_prior(motifs=format_motifs(names={"G000": "G000::G001"})).edges
    scores = edges.pivot(index="target", columns="source", values="score").loc[list(SITES)]
    assert (scores.G001.fillna(0) >= scores.G000).sum() >= 10
    assert not edges.duplicated(["source", "target"]).any()


def test_genes_take_the_names_that_the_tfs_have(build_prior):
    run = build_prior(motif_map="motif\ttf\nM0\tbG000\n")
    assert run.edges.target.str.startswith("bG").all()
    assert list(run.read_table("dropped").name) == ["M1"]
    assert build_prior("--gene-attribute", "ID").edges.target.str.startswith("idG").all()
    assert "must be one of" in build_prior("--gene-attribute", "symbol", code=2).stderr


def test_masked_bases_are_skipped_on_request(build_prior):
    genome = dict(GENOME)
    for chromosome, start, end, _ in SITES.values():
        genome[chromosome] = (
            genome[chromosome][:start]
            + genome[chromosome][start:end].lower()
            + genome[chromosome][end:]
        )
    assert (
        len(
            get_best_targets(build_prior("--skip-masked", genome=format_fasta(genome)), 12)
            & set(SITES)
        )
        <= 4
    )


def list_peaks():
    """A peak in each promoter. Those of the first six planted genes miss their sites."""
    for gene, chromosome, start, strand in list_genes():
        first = start - 300 if strand == "+" else start + GENE_LENGTH + 200
        first += 100 * (gene in list(SITES)[:6])
        yield gene, chromosome, first, first + 100


@pytest.mark.parametrize(
    ("option", "header", "row"),
    [
        ("peaks", "# comment\n", "{1}\t{2}\t{3}\tpeak\t0\t.\t1.5\t2\t3\t50\n"),
        ("peaks", "", "{1}:{2}-{3}\n"),
        ("links", "peak,gene,score\n", "{1}-{2}-{3},{0},0.5\n"),
    ],
)
def test_peaks_restrict_the_search(build_prior, option, header, row):
    run = build_prior(**{option: header + "".join(row.format(*peak) for peak in list_peaks())})
    assert get_best_targets(run, 9) & set(SITES) == set(list(SITES)[6:])


def test_chip_peaks_give_edges_whose_weight_falls_with_distance(build_prior):
    peaks = "1\t1200\t1201\tG007\n2\t1200\t1300\tG008_rep1_peak_1\n"
    peaks += "2\t700\t701\tG009\nMito\t5\t6\tG007\n"
    run = build_prior(peaks=peaks, motifs=None, genome=None)
    assert get_edge_pairs(run.edges) == [("G007", "G000"), ("G008", "G001"), ("G009", "G001")]
    assert run.edges.score[2] < 0.5 * run.edges.score[1]
    assert "Mito" in run.record["warnings"][0]


def test_bacterial_genes_share_the_promoter_of_their_operon(build_prior):
    rows = [
        f"{chromosome}\t{start + 300 * part}\t{start + 300 * part + 280}\t"
        f"{gene}{'abc'[part]}\t0\t{strand}\n"
        for gene, chromosome, start, strand in list_genes()
        for part in range(3)
    ]
    run = build_prior("--targets-per-tf", 45, annotation="".join(rows))
    assert run.record["settings"]["windows"] == "bacterial"
    assert len(get_best_targets(run, 45) & {gene + part for gene in SITES for part in "abc"}) >= 30


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ({"genome": gzip.compress(format_fasta(GENOME).encode())[:30000]}, "truncated"),
        ({"genome": format_fasta(GENOME)[:-50000]}, "truncated"),
        ({"genome": format_fasta({"scaffold": "ACGT"})}, "none of its sequences"),
        ({"genome": format_annotation()}, "FASTA header"),
        ({"annotation": format_annotation(shift=37)}, "another assembly"),
        (
            {"annotation": "##sequence-region chrI 1 999999\n" + format_annotation()},
            "another assembly",
        ),
        ({"annotation": format_annotation()[:-40]}, "truncated"),
        *(
            ({"motifs": format_motifs(layout)[:-30]}, "truncated")
            for layout in ("jaspar", "meme", "transfac")
        ),
        ({"motifs": ">wide\n" + "1\t1\t1\t1\n" * 65}, "limit of 64"),
        ({"peaks": "chrI\t100\t200\nchrI\t300\n"}, "line 2"),
        ({"peaks": "chrI\t100\t200\tpeak1\n", "motifs": None}, "no TF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "-".join(value),
)
def test_invalid_input_gets_a_clear_error(build_prior, contents, message):
    assert message in build_prior(code=1, **contents).stderr


def test_the_result_is_a_valid_prior_whose_motifs_reach_the_run(build_prior, cli, tmp_path):
    prior = build_prior()
    genes = [gene for gene, *_ in list_genes()]
    pd.DataFrame(
        np.random.default_rng(4).normal(8, 1, (GENE_COUNT, 6)), genes, list("abcdef")
    ).to_csv(tmp_path / "e.csv")
    cli(
        "activity",
        "-e",
        tmp_path / "e.csv",
        "-p",
        prior.directory / "edges.tsv",
        "-o",
        tmp_path / "run",
    )
    run = Run(tmp_path / "run")
    assert run.record["sizes"]["prior_edges"] == len(prior.edges)
    assert run.read_table("motifs").equals(prior.read_table("motifs"))


def test_every_real_motif_file_is_read(cli, real_data, tmp_path):
    files = [path for path in (real_data / "motifs").glob("*/*") if "motif2" not in path.name]
    assert len(files) > 10
    inputs = [
        "--genome",
        real_data / "human_formats/chr22_part.fasta",
        "--annotation",
        real_data / "human_formats/chr22_part.gtf",
    ]
    counts = {}
    for path in files:
        cli("prior", *inputs, "--motifs", path, "-o", tmp_path, "--overwrite")
        counts[path.name] = Run(tmp_path).record["sizes"]["motifs"]
    expected = {
        "JASPAR2024_CORE_fungi_transfac.txt": 178,
        "yetfasco_all.meme": 1883,
        "regulonDB_2025-05.tf": 109,
        "motifs.jaspar.gz": 1912,
    }
    assert counts.items() >= expected.items()
