"""Prints the seconds that a peer needs to find the sites with p < 1e-4 on both strands."""

import sys
import time
from importlib import import_module
from pathlib import Path

P_VALUE = 1e-4


def scan_with_lightmotif(sequence: str, motifs: list[list[list[int]]]) -> float:
    lightmotif = import_module("lightmotif")
    striped = lightmotif.stripe(sequence)
    matrices = []
    for rows in motifs:
        counts = lightmotif.CountMatrix(dict(zip("ACGT", rows, strict=True)))
        forward = counts.normalize(0.2).log_odds()
        matrices += [
            (matrix, forward.score(P_VALUE)) for matrix in (forward, forward.reverse_complement())
        ]
    start = time.perf_counter()
    for matrix, threshold in matrices:
        sum(1 for _ in lightmotif.scan(matrix, striped, threshold=threshold))
    return time.perf_counter() - start


def scan_with_moods(sequence: str, motifs: list[list[list[int]]]) -> float:
    tools, scan = import_module("MOODS.tools"), import_module("MOODS.scan")
    background = tools.flat_bg(4)
    matrices = [tools.log_odds(rows, background, 0.8) for rows in motifs]
    matrices += [tools.reverse_complement(matrix) for matrix in matrices]
    scanner = scan.Scanner(7)
    scanner.set_motifs(
        matrices,
        background,
        [tools.threshold_from_p(matrix, background, P_VALUE) for matrix in matrices],
    )
    start = time.perf_counter()
    scanner.scan(sequence)
    return time.perf_counter() - start


def scan_with_memelite(sequence: str, motifs: list[list[list[int]]]) -> float:
    import_module("numba").set_num_threads(1)
    fimo, numpy = import_module("memelite").fimo, import_module("numpy")
    bases = numpy.frombuffer(sequence.encode(), numpy.uint8)
    one_hot = numpy.stack([bases == base for base in b"ACGT"]).astype("int8")[None]
    matrices = {str(index): numpy.array(rows) / 100 for index, rows in enumerate(motifs)}
    fimo({"0": matrices["0"]}, one_hot[:, :, :1000], threshold=P_VALUE, return_counts=True)
    start = time.perf_counter()
    fimo(matrices, one_hot, threshold=P_VALUE, return_counts=True)
    return time.perf_counter() - start


def main(peer: str, directory: Path) -> None:
    sequence = "".join((directory / "genome.fa").read_text().splitlines()[1:])
    motifs = []
    for record in (directory / "motifs.txt").read_text().split(">")[1:]:
        positions = [map(int, line.split()) for line in record.splitlines()[1:]]
        motifs.append([list(row) for row in zip(*positions, strict=True)])
    scan = {
        "lightmotif": scan_with_lightmotif,
        "MOODS": scan_with_moods,
        "memelite": scan_with_memelite,
    }[peer]
    print(scan(sequence, motifs))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
