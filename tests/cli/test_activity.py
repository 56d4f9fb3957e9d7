import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from bench.planted_activities import simulate_activities
from tests.support.runs import Run

NCA_FAMILY = ["nca", "gnca", "gncar", "ncar", "fastnca", "ninca", "posnca", "nnnca", "robnca"]


def get_strengths(run, genes):
    """The run's edge weights as genes x TFs."""
    wide = run.edges.pivot(index="target", columns="source", values="weight")
    return wide.reindex(genes).fillna(0)


@pytest.fixture
def activity(cli, tmp_path):
    def run(data, *options, code=0):
        inputs = data if isinstance(data, list) else data.save(tmp_path)
        process = cli(
            "activity", *inputs, "-o", tmp_path / "run", "--overwrite", *options, code=code
        )
        return process.stderr if code else Run(tmp_path / "run")

    return run


def simulate_small_dataset(seed=1, sample_count=30, **options):
    return simulate_activities(
        seed,
        sample_count=sample_count,
        **{"gene_count": 200, "tf_count": 8, "true_fraction": 1, "noise": 0.2, **options},
    )


def add_confounded_tfs(data):
    """Adds a duplicate of TF00, and a TF with three of TF01's targets."""
    duplicate = data.prior[data.prior.source == "TF00"].assign(source="duplicate")
    inner = data.prior[data.prior.source == "TF01"].head(3).assign(source="inner")
    return type(data)(
        data.expression, pd.concat([data.prior, duplicate, inner]), data.activities, data.strengths
    )


@pytest.mark.parametrize(
    ("pattern", "sample_count"),
    [
        ("independent", 1),
        ("independent", 8),
        ("correlated", 60),
        ("grouped", 6),
        ("grouped", 40),
        ("screen", 60),
    ],
)
@pytest.mark.parametrize("signed", [True, False])
def test_the_default_recovers_activities_at_least_as_well_as_ulm(
    activity, pattern, sample_count, signed
):
    data = simulate_activities(7, pattern, sample_count, signed=signed)
    default = activity(data)
    assert (default.record["activity"]["screen"] == "yes") == (pattern == "screen")
    assert data.compute_recovery(default.activities) >= data.compute_recovery(
        activity(data, "--method", "ulm").activities
    )


@pytest.mark.parametrize("method", ["adaptive", "ulm", "nca"])
def test_streamed_samples_get_their_activities(activity, method):
    data = simulate_small_dataset(sample_count=2100)
    assert data.compute_recovery(activity(data, "--method", method).activities) > 0.9


def test_the_default_ignores_gene_and_sample_offsets(activity):
    data = simulate_small_dataset()
    centred = activity(data, "--baseline", "mean").activities
    random = np.random.default_rng(0)
    data.expression.iloc[:] += random.uniform(12, 18, (200, 1)) + random.normal(size=30)
    shifted = activity(data)
    assert shifted.record["settings"]["baseline"] == "mean"
    np.testing.assert_allclose(shifted.activities, centred, atol=2e-3)


def test_replicated_fold_changes_keep_their_common_signal(activity):
    data = simulate_activities(3, sample_count=1)
    noise = np.random.default_rng(0).normal(size=(1000, 4))
    replicates = pd.DataFrame(
        data.expression.to_numpy() + 0.5 * noise, data.expression.index, list("abcd")
    )
    estimated = activity(
        type(data)(replicates, data.prior, data.activities, data.strengths),
        "--data-type",
        "fold-change",
    ).activities
    assert estimated.corrwith(data.activities.s000).min() > 0.85


@pytest.mark.parametrize("method", ["ulm", "mlm"])
def test_linear_models_match_least_squares(activity, method):
    data = simulate_small_dataset(sample_count=3, noise=3)
    data.prior["weight"] *= np.random.default_rng(0).uniform(0.2, 1, len(data.prior))
    run = activity(data, "--method", method)
    weights = data.prior.pivot(index="target", columns="source", values="weight")
    weights = weights.reindex(data.expression.index).fillna(0)
    for tf in weights:
        others = list(weights.columns.drop(tf)) if method == "mlm" else []
        design = np.column_stack([weights[[tf, *others]], np.ones(200)])
        slopes, squares, *_ = np.linalg.lstsq(design, data.expression, rcond=None)
        degrees_of_freedom = 200 - design.shape[1]
        t = slopes[0] / np.sqrt(
            squares / degrees_of_freedom * np.linalg.inv(design.T @ design)[0, 0]
        )
        np.testing.assert_allclose(run.activities.loc[tf], t, atol=1e-4)
        p_values = run.read_matrix("p_values").loc[tf]
        np.testing.assert_allclose(p_values, 2 * stats.t.sf(abs(t), degrees_of_freedom), rtol=1e-3)
    adjusted = stats.false_discovery_control(run.read_matrix("p_values"), axis=0)
    np.testing.assert_allclose(run.read_matrix("adjusted_p_values"), adjusted, rtol=1e-5)


@pytest.mark.parametrize("method", [*NCA_FAMILY, "isnca"])
def test_the_nca_family_recovers_signed_activities_and_strengths(activity, method):
    data = simulate_small_dataset()
    run = activity(data, "--method", method)
    assert data.compute_recovery(run.activities) > 0.99
    strengths = get_strengths(run, data.expression.index)
    assert strengths.corrwith(data.strengths).min() > 0.97
    targets = data.prior.target.unique()
    residuals = (data.expression - strengths @ run.activities).loc[targets]
    assert np.linalg.norm(residuals) == pytest.approx(run.record["fit"]["misfit"], rel=1e-3)


def test_the_constrained_solvers_reach_the_optimum_of_their_programs(activity):
    data = simulate_small_dataset(gene_count=80, tf_count=6, noise=1.5, signed=False)
    targets = sorted(data.prior.target.unique())
    basis = np.linalg.svd(data.expression.loc[targets], full_matrices=False)[0][:, :6]
    distance = pd.DataFrame(np.eye(len(targets)) - basis @ basis.T, targets, targets)
    squared = get_strengths(activity(data, "--method", "posnca"), targets)
    absolute = get_strengths(activity(data, "--method", "nnnca"), targets)
    for tf, edges in data.prior.groupby("source"):
        columns = distance[edges.target].to_numpy()
        genes, size = columns.shape
        augmented = np.vstack([columns, np.full(size, 1e4)])
        best = optimize.nnls(augmented, np.r_[np.zeros(genes), 1e4 * size])[0]
        np.testing.assert_allclose(squared.loc[edges.target, tf], best, atol=1e-3)
        linear_program = optimize.linprog(
            np.r_[np.zeros(size), np.ones(2 * genes)],
            A_eq=np.block(
                [[columns, np.eye(genes), -np.eye(genes)], [np.ones(size), np.zeros(2 * genes)]]
            ),
            b_eq=np.r_[np.zeros(genes), size],
        )
        assert abs(distance @ absolute[tf]).sum() == pytest.approx(linear_program.fun, rel=0.01)


def test_nca_prunes_what_isnca_and_the_default_keep_and_flag(activity):
    data = add_confounded_tfs(simulate_small_dataset())
    pruned = activity(data, "--method", "nca")
    reasons = pruned.read_table("dropped").query("kind == 'tf'").set_index("name").reason
    assert reasons.to_dict() == {
        "inner": "has its targets nested in those of TF01",
        "duplicate": "has targets identical to those of TF00",
    }
    assert len(pruned.activities) == 8
    assert (
        "duplicate" in activity(data, "--method", "nca", "--keep-tfs", "duplicate").activities.index
    )
    for options in [], ["--method", "mlm", "--min-targets", 1], ["--method", "isnca"]:
        run = activity(data, *options)
        assert run.activities.notna().all(axis=None)
        assert len(run.activities) == 10
        flags = run.read_matrix("regulators")
        assert set(flags.index[flags.identifiable == "no"]) == {"TF00", "duplicate", "inner"}
        assert flags.confounded_with["TF00"] == "duplicate"
        assert any("duplicate" in warning for warning in run.record["warnings"])


def test_few_samples_limit_nca_but_not_ncar(activity):
    data = simulate_small_dataset(sample_count=6)
    run = activity(data, "--method", "nca")
    assert len(run.activities) == 6
    assert any("too few samples" in warning for warning in run.record["warnings"])
    assert len(activity(data, "--method", "ncar").activities) == 8
    assert "too few samples" in activity(
        simulate_small_dataset(sample_count=1), "--method", "nca", code=1
    )


@pytest.mark.parametrize("text", ["tf\tsample\ninner\ts002\n", "S002,Inner\ns002,inner\n"])
def test_a_knock_out_lets_gnca_keep_a_nested_tf(activity, tmp_path, text):
    (tmp_path / "zeros.txt").write_text(text)
    run = activity(
        add_confounded_tfs(simulate_small_dataset()),
        "--method",
        "gnca",
        "--zeros",
        tmp_path / "zeros.txt",
    )
    assert run.activities.loc["inner", "s002"] == 0
    assert (run.activities == 0).to_numpy().sum() == 1


def test_robnca_names_the_outliers(activity):
    data = simulate_small_dataset()
    data.expression["s007"] += np.random.default_rng(0).normal(0, 3, 200)
    assert activity(data, "--method", "robnca").record["outliers"] == ["s007"]


@pytest.mark.parametrize("solver", ["nca", "gncar", "fastnca", "robnca"])
@pytest.mark.parametrize("order", ["sequential", "simultaneous"])
def test_isnca_accepts_any_solver_order_and_subnetwork_count(activity, solver, order):
    data = simulate_small_dataset()
    run = activity(
        data, "--method", "isnca", "--solver", solver, "--order", order, "--sub-networks", 3
    )
    assert run.read_table("sub_networks").sub_network.nunique() == 3
    assert data.compute_recovery(run.activities) > 0.98


def test_isnca_accepts_a_split_and_rejects_one_that_is_not_identifiable(activity, tmp_path):
    data = add_confounded_tfs(simulate_small_dataset())
    split = tmp_path / "split.tsv"
    split.write_text("tf\tpart\nTF00\ta\nTF01\ta\nTF02\ta\nTF02\tb\nduplicate\tb\n")
    run = activity(data, "--method", "isnca", "--split", split)
    assert list(run.activities.index) == ["TF00", "TF01", "TF02", "duplicate"]
    split.write_text("tf\tpart\nTF00\ta\nduplicate\ta\n")
    assert "duplicate has targets identical" in activity(
        data, "--method", "isnca", "--split", split, code=1
    )


def test_bootstrap_intervals_cover_the_truth(activity):
    data = simulate_small_dataset(noise=0.7)
    run = activity(data, "--method", "nca", "--bootstraps", 50)
    scale = data.strengths.abs().replace(0, np.nan).mean()
    expected = data.activities.mul(scale, axis=0)
    low, high = (run.read_matrix(f"activities_{end}") for end in ("low", "high"))
    assert 0.9 < ((low < expected) & (expected < high)).mean(axis=None) < 0.99
    edges = run.read_table("edges")
    strengths = (
        (data.strengths / scale)
        .stack()[list(zip(edges.target, edges.source, strict=True))]
        .to_numpy()
    )
    assert 0.9 < ((edges.weight_low < strengths) & (strengths < edges.weight_high)).mean() < 0.99


@pytest.mark.parametrize("method", ["adaptive", "nca"])
def test_a_tf_with_two_targets_is_least_stable(activity, method):
    data = simulate_small_dataset()
    unregulated_genes = data.expression.index.difference(data.prior.target)[:2]
    data.prior.loc[len(data.prior)] = ["tiny", unregulated_genes[0], 1]
    data.prior.loc[len(data.prior)] = ["tiny", unregulated_genes[1], 1]
    run = activity(data, "--method", method, "--stability", 20, "--rewire", 0.2)
    stability = run.read_matrix("regulators").stability
    assert stability.idxmin() == "tiny"
    assert stability.drop("tiny").min() > 0.9


@pytest.mark.parametrize(
    "options", [[], ["--method", "isnca", "--sub-networks", 2, "--bootstraps", 3]]
)
def test_threads_do_not_change_the_bytes(activity, options):
    data = simulate_activities(1, sample_count=150, gene_count=1500, tf_count=12)
    texts = [
        [(activity(data, *options, "--threads", threads).directory / "activities.tsv").read_bytes()]
        for threads in (1, 3)
    ]
    assert texts[0] == texts[1]


def test_an_option_of_another_method_is_rejected(activity):
    assert "requires --method isnca" in activity(
        simulate_small_dataset(), "--attenuation", 0.5, code=2
    )


def test_check_names_the_violations_and_writes_a_compliant_network(cli, tmp_path):
    inputs = add_confounded_tfs(simulate_small_dataset()).save(tmp_path)
    text = cli("check", *inputs, "-o", tmp_path / "check").stdout
    assert "duplicate has targets identical to those of TF00" in text
    assert "inner has its targets nested in those of TF01" in text
    assert "sub-network has 8 TFs" in text
    rerun = cli("check", *inputs[:3], tmp_path / "check" / "compliant_network.tsv", "--json")
    record = json.loads(rerun.stdout)
    assert record["identifiability"]["compliant"]


def get_command_arguments(command, inputs, tfs):
    """The arguments of one row of `check`'s estimates."""
    return {
        "nca": ["activity", "--method", "nca", *inputs],
        "genie3": ["genie3", *inputs[:2], "--tfs", tfs],
    }.get(command, [command, *inputs])


def save_with_measured_tfs(data, directory):
    """Renames each TF to a gene, and returns the input options and a file of the TFs."""
    tfs = data.expression.index[: len(data.activities)]
    data.prior["source"] = data.prior.source.map(dict(zip(data.activities.index, tfs, strict=True)))
    (directory / "tfs.txt").write_text("\n".join(tfs))
    return data.save(directory), directory / "tfs.txt"


@pytest.mark.parametrize(
    ("command", "sample_count", "gene_count", "tf_count"),
    [("activity", 12, 6000, 1500), ("infer", 20, 8000, 800), ("genie3", 12, 8000, 500)],
)
def test_check_estimates_peak_memory_within_a_factor_of_two(
    cli, tmp_path, command, sample_count, gene_count, tf_count
):
    data = simulate_activities(
        1, "independent", sample_count, gene_count=gene_count, tf_count=tf_count
    )
    inputs, tfs = save_with_measured_tfs(data, tmp_path)
    check = json.loads(cli("check", *inputs, "--threads", 1, "--json").stdout)
    arguments = get_command_arguments(command, inputs, tfs)
    run = json.loads(cli(*arguments, "-o", tmp_path / "run", "--threads", 1, "--json").stdout)
    # The fit must dominate the memory, or the measured cost of preprocessing alone would pass.
    assert run["peak_memory_mb"] > 2 * check["peak_memory_mb"]
    assert 0.5 < check["estimates"][command]["megabytes"] / run["peak_memory_mb"] < 2


@pytest.mark.parametrize(
    ("sample_count", "expected"),
    [(2, ["infer", "netrex", "nca", "genie3"]), (3, ["infer"]), (8, [])],
)
def test_check_names_the_commands_that_need_more_samples(cli, tmp_path, sample_count, expected):
    data = simulate_small_dataset(sample_count=sample_count)
    inputs, tfs = save_with_measured_tfs(data, tmp_path)
    inputs += ["--data-type", "bulk"]
    record = json.loads(cli("check", *inputs, "--json").stdout)
    assert record["too_few_samples_for"] == expected
    assert record["summary"].count("too few samples: needs") == len(expected)
    for command in "netrex", "nca", "genie3":
        arguments = get_command_arguments(command, inputs, tfs)
        cli(*arguments, "-o", tmp_path / command, code=int(command in expected))


@pytest.mark.parametrize(
    ("name", "score", "min_score"),
    [
        ("yeast_tf_knockout", "undirected", 0.87),
        ("yeast_tf_induction", "undirected", 0.84),
        ("human_tf_knockdown", "directed", 0.82),
    ],
)
def test_the_default_finds_perturbed_tfs(activity, real_data, tmp_path, name, score, min_score):
    def run_scorer(*arguments):
        command = [sys.executable, real_data.parent / "tools" / "activity_referee.py", *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    perturbations, prior = (real_data / name / file for file in ("perturbations.tsv", "prior.tsv"))
    run_scorer(
        "blind", real_data / name / "expression.tsv.gz", perturbations, tmp_path / "blind.tsv"
    )
    run = activity(["-e", tmp_path / "blind.tsv", "-p", prior])
    assert (
        json.loads(run_scorer("score", run.directory / "activities.tsv", perturbations, prior))[
            score
        ]
        >= min_score
    )


def test_isnca_keeps_more_tfs_than_nca_and_fits_better(activity, real_data):
    directory = real_data / "yeast_cellcycle"
    inputs = ["-e", directory / "expression.tsv.gz", "-p", directory / "prior.tsv"]
    pruned, complete = (activity(inputs, "--method", method).record for method in ("nca", "isnca"))
    assert pruned["sizes"]["fitted_tfs"] <= 73 < complete["sizes"]["fitted_tfs"] == 184
    assert complete["fit"]["variance_explained"] > pruned["fit"]["variance_explained"]
