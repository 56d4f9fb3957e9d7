"""The size of the experiments, their input and output paths, and the measurement cache."""

import sys
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, Literal

import pandas as pd

Row = Mapping[str, Any]
Numbers = tuple[float, ...]


@dataclass(frozen=True)
class ExperimentScale:
    noises: Numbers = (0, 0.2, 0.5, 1)
    true_fractions: Numbers = (0.1, 0.3, 0.5, 0.8)
    keep_prices: Numbers = (0.2, 0.4, 1, 2, 5)  # Eta - lambda.
    add_prices: Numbers = (1, 2, 3, 5, 10, 30)  # Eta + lambda.
    ridges: Numbers = (0.1, 1)
    graph_weights: Numbers = (0.1,)
    # l1 fits are dense and slow, so prices are searched before ridges.
    is_l1_search_staged: bool = True
    test_set_count: int = 20
    repeat_count: int = 5  # Of each prior or subset of real data.
    tree_count: int = 100
    stride: int = 1  # Subsampling step for the real-data series and the genes.


SCALES = {
    "standard": ExperimentScale(),
    "paper": ExperimentScale(
        noises=tuple(n / 10 for n in range(11)),
        true_fractions=tuple(n / 10 for n in range(1, 10)),
        keep_prices=tuple(n / 5 for n in range(1, 26)),
        add_prices=tuple(range(1, 51)),
        graph_weights=tuple(n / 10 for n in range(1, 6)),
        is_l1_search_staged=False,
        test_set_count=50,
        repeat_count=10,
        tree_count=1000,
    ),
    "tiny": ExperimentScale(
        (0.2,),
        (0.8,),
        (0.4,),
        (2, 5),
        (1,),
        test_set_count=2,
        repeat_count=1,
        tree_count=2,
        stride=9,
    ),
}


@dataclass(frozen=True)
class ReproductionConfig:
    scale: ExperimentScale
    data_directory: Path
    docs_directory: Path
    solver: Literal["block", "palm"] = "block"
    dream5_paths: tuple[Path, ...] = ()
    cache_directory: Path | None = None

    def invalidate_cache(self, pattern: str) -> None:
        for path in self.cache_directory.glob("*.pkl") if self.cache_directory else ():
            if fnmatch(path.stem, pattern):
                path.unlink()

    def load_or_measure(self, name: str, measure: Callable[[], Iterable[Row]]) -> pd.DataFrame:
        """Returns the cached table `name`, or calls `measure` and caches its rows."""
        path = self.cache_directory / f"{name}.pkl" if self.cache_directory else None
        if path and path.exists():
            return pd.DataFrame(pd.read_pickle(path))
        start_time = time.process_time()
        rows = measure()
        table = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows))
        print(f"{name}: {time.process_time() - start_time:.1f} CPU seconds", file=sys.stderr)
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            table.to_pickle(path)
        return table


def read_tsv(path: Path, **options: Any) -> pd.DataFrame:
    return pd.DataFrame(pd.read_csv(path, sep="\t", keep_default_na=False, **options))
