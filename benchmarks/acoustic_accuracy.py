"""Capture of the hmm measure on measured confusions, by setting, and its measured thresholds."""

from pathlib import Path

import numpy as np
from accuracy_data import LANGUAGE, load, parser
from pocketsphinx import get_model_path

from confusekit.distances.options import make_scorer
from confusekit.evaluation.log_confusions import ConfusionMatrix
from confusekit.evaluation.metrics import capture, measured_thresholds
from confusekit.lexicon.pronouncer import Pronouncer

Tables = dict[tuple[str, str], ConfusionMatrix]
SHIPPED = {
    "kl": {},
    "bhattacharyya": {"divergence": "bhattacharyya"},
    **{f"kl, TH = {th}": {"dtw_threshold": th} for th in (1, 2, 4)},
    **{f"kl, p = {power}": {"dtw_power": power} for power in (0.5, 2)},
}


def _split(data: Path) -> tuple[Tables, Tables]:
    """The data folder's tables, and the repository's."""
    tables = load(data, Pronouncer(LANGUAGE)).commands
    given = {
        key: t for key, t in tables.items() if (data / "confusions/commands" / key[0]).is_dir()
    }
    return given, {key: table for key, table in tables.items() if key not in given}


def _matrices(tables: Tables, **options) -> list[tuple[np.ndarray, np.ndarray]]:
    scorer = make_scorer(**options)
    return [(scorer.matrix(table.entries), table.counts) for table in tables.values()]


def _captures(tables: Tables, **options) -> np.ndarray:
    return np.array([capture(*pair) for pair in _matrices(tables, **options)])


def main() -> None:
    data = parser(__doc__).parse_args().data
    groups = [group for group in _split(data) if group]
    triphones = Path(get_model_path()) / "en-us" / "en-us"
    settings = SHIPPED | {
        "en-us triphones, kl": {"model": triphones},
        "en-us triphones, kl, TH = 2": {"model": triphones, "dtw_threshold": 2},
        "en-us triphones, bhattacharyya": {"model": triphones, "divergence": "bhattacharyya"},
        "sphinx_rm1, kl": {"model": data / "models" / "sphinx_rm1"},
        "htk_prosodylab_en, kl": {"model": data / "models" / "htk_prosodylab_en"},
    }
    print("setting", *(f"{len(group)} tables" for group in groups), "thresholds", sep=" | ")
    print("plain", *(f"{_captures(g, measure='plain').mean():.1%}" for g in groups), sep=" | ")
    for name, options in settings.items():
        matrices = [_matrices(group, measure="hmm", **options) for group in groups]
        captures = (f"{np.mean([capture(*pair) for pair in group]):.1%}" for group in matrices)
        measured = measured_thresholds([pair for group in matrices for pair in group])
        used = make_scorer(measure="hmm", **options).measure.thresholds
        print(name, *captures, f"measured {tuple(measured)}, used {tuple(used)}", sep=" | ")


if __name__ == "__main__":
    main()
