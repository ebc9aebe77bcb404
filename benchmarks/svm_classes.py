"""`svm` on some of SICK's rows: `ROWS CLASSES`. It prints its seconds, and the confidence of each test pair."""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

import rteframe


def main(rows: str, classes: str) -> None:
    sick = Path(os.environ["RTEFRAME_SAMPLES"], "sick")
    header, *lines = (sick / "SICK_train.txt").read_text(encoding="utf-8").splitlines()
    spread = lines[:: len(lines) // int(rows)][: int(rows)]
    with tempfile.TemporaryDirectory() as folder:
        train = Path(folder, "train.tsv")
        train.write_text("\n".join([header, *spread]), encoding="utf-8")

        def confidences(decider: str) -> list[float]:
            data = rteframe.Data(train=train, classes=int(classes))
            predictions = rteframe.predict(sick / "SICK_trial.txt", rteframe.System("subvcos", decider), data)
            return [row["confidence"] for row in predictions]

        confidences("svm:c=1,gamma=1")  # This imports the libraries.
        started = time.perf_counter()
        result = confidences("svm")
    print(json.dumps({"seconds": time.perf_counter() - started, "result": result if classes == "3" else None}))


if __name__ == "__main__":
    main(*sys.argv[1:])
