"""The experiment of Pucher et al. (2007) on DSTC2's callers, which no default was fitted to."""

import re
import tempfile
from pathlib import Path

from accuracy_data import parser

from confusekit.evaluation.calibration import calibrate
from confusekit.evaluation.evaluation import evaluate

# The transcripts leave out apostrophes that the recogniser writes. That is no confusion.
CONTRACTIONS = re.compile(r"\b(i(?=[md]\b)|(?:what|that|it|let)(?=s\b)|(?:don|doesn|can)(?=t\b))")


def main() -> None:
    folder = parser(__doc__).parse_args().data
    text = (folder / "confusions" / "dstc2" / "transcripts.tsv").read_text("utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "dstc2.tsv")
        log.write_text(CONTRACTIONS.sub(r"\1'", text), "utf-8")
        evaluation, calibration = evaluate(log), calibrate(log)
    print(f"word error rate {evaluation.word_error_rate:.1%}", *evaluation.notes, sep="\n")
    print(*evaluation.commonest_confusions, sep="\n")
    for ranking in evaluation.rankings:
        print(f"\n{ranking.errors} errors among {ranking.entries} {ranking.unit}")
        print(f"capture by chance {ranking.chance_capture:.1%}\n")
        print("| measure | capture | AUC | errors a pair, closest bin first |")
        print("| --- | --- | --- | --- |")
        for score in ranking.scores:
            bins = " ".join(f"{item.errors_per_pair:.2f}" for item in score.bins)
            print(f"| `{score.measure}` | {score.capture:.1%} | {score.auc:.2f} | {bins} |")
    print("", *calibration.fits, sep="\n")


if __name__ == "__main__":
    main()
