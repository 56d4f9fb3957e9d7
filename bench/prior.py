"""The speed of `regwire prior` on simulated genomes.

prior.py scale                  1,000 motifs over 100 Mb of peaks in a genome of 3 Gb
prior.py peers PYTHON NAME...   beside lightmotif, MOODS or memelite, in the interpreter PYTHON
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import format_markdown_table, run_regwire

PEAK_LENGTH = 500


def write_inputs(
    directory: Path, chromosome_count: int, length: int, peak_spacing: int, motif_count: int
) -> list[str | Path]:
    """Writes a genome with a gene every 150 kb, and motifs of 6 to 30 positions."""
    rng = np.random.default_rng(1)
    block = np.frombuffer(b"ACGT", np.uint8)[rng.integers(0, 4, (length // 100, 101), np.uint8)]
    block[:, -1] = ord("\n")
    names = [f"chr{index + 1}" for index in range(chromosome_count)]
    with (directory / "genome.fa").open("wb") as genome:
        for index, name in enumerate(names):
            genome.write(f">{name}\n".encode())
            np.roll(block, 1009 * index, axis=0).tofile(genome)
    (directory / "genes.bed").write_text(
        "".join(
            f"{name}\t{start}\t{start + 30_000}\t{name}_{start}\t0\t+\n"
            for name in names
            for start in range(60_000, length - 30_000, 150_000)
        )
    )
    (directory / "peaks.bed").write_text(
        "".join(
            f"{name}\t{start}\t{start + PEAK_LENGTH}\n"
            for name in names
            for start in range(0, length, peak_spacing)
        )
    )
    with (directory / "motifs.txt").open("w") as motifs:
        for index, width in enumerate(rng.gamma(2, 2.5, motif_count).astype(int).clip(0, 24) + 6):
            motifs.write(f">TF{index}\n")
            np.savetxt(motifs, rng.multinomial(100, rng.dirichlet([0.3] * 4, width)), "%d", "\t")
    files = {
        "genome": "genome.fa",
        "annotation": "genes.bed",
        "peaks": "peaks.bed",
        "motifs": "motifs.txt",
    }
    return [item for option, name in files.items() for item in (f"--{option}", directory / name)]


def measure_scale(directory: Path) -> str:
    inputs = write_inputs(directory, 24, 125_000_000, 15_000, 1000)
    run = run_regwire("prior", *inputs, "--threads", 2, "-o", directory / "prior")
    return format_markdown_table(["Seconds", "Peak MB"], [[round(run.seconds), round(run.peak_mb)]])


def measure_peers(directory: Path, python: str, peers: list[str]) -> str:
    """Adjacent peaks cover the genome, so every program scans both strands of the same 10 Mb."""
    inputs = write_inputs(directory, 1, 10_000_000, PEAK_LENGTH, 200)
    seconds = run_regwire("prior", *inputs, "--threads", 1, "-o", directory / "prior").seconds
    rows = [["regwire, whole command", round(seconds, 2), 1.0]]
    program = Path(__file__).parent / "peer_programs/run_motif_scanner.py"
    for peer in peers:
        peer_seconds = float(subprocess.check_output([python, program, peer, directory]))
        rows.append(
            [f"{peer}, scan only", round(peer_seconds, 2), round(peer_seconds / seconds, 1)]
        )
    return format_markdown_table(["Program", "Seconds", "Ratio"], rows)


def main() -> None:
    with tempfile.TemporaryDirectory() as directory:
        if sys.argv[1:2] == ["peers"]:
            print(measure_peers(Path(directory), sys.argv[2], sys.argv[3:]))
        else:
            print(measure_scale(Path(directory)))


if __name__ == "__main__":
    main()
