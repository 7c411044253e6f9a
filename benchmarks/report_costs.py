"""What a report costs, as the whole command, and how long a refit in the app takes."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import parser, print_row, rows, seconds

import domainlens
from domainlens.app.actions import make_report
from domainlens.app.workspace import Workspace
from domainlens.writing import write_table

ASPECTS = Path(__file__).parents[1] / "examples/aspects.yaml"
SENTENCES_A_REVIEW, SHORT_TEXTS = 6, 2000
CASES = [(".html", 0), (".html", 100), (".xlsx", 100)]


def reviews(data: Path, count: int) -> list[dict[str, object]]:
    """Each is a new draw from the sentences of real reviews of restaurants."""
    sentences = [row["text"] for row in rows(data, "categories/mams/train")]
    for row in rows(data, "passages/semeval16-restaurants/train"):
        sentences += row["sentences"]
    draw = random.Random(0).sample
    texts = (" ".join(draw(sentences, SENTENCES_A_REVIEW)) for _ in range(count))
    return [{"id": at, "month": at % 12 + 1, "text": text} for at, text in enumerate(texts)]


def command_cost(data: Path, count: int, suffix: str, checked: int) -> tuple[float, int]:
    """Seconds and peak megabytes, from starting Python to writing the report and a review sheet."""
    with tempfile.TemporaryDirectory() as folder:
        write_table(Path(folder, "reviews.csv"), texts := reviews(data, count))
        command = [sys.executable, "-m", "domainlens_cli", "report", "reviews.csv", "--by", "month"]
        command += ["--domains", str(ASPECTS), "--output", f"out{suffix}", "--review", "sheet.xlsx"]
        if checked:
            sheet = domainlens.report(texts, ASPECTS).review(checked)
            write_table(Path(folder, "checked.csv"), [row | {"correct": "ok"} for row in sheet])
            command += ["--corrections", "checked.csv"]
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return time.perf_counter() - start, usage.ru_maxrss // 1024


def refit_seconds(data: Path) -> float:
    """All that the server does for the Refit button, with 77 categories and 200 corrections."""
    train = rows(data, "categories/banking77/train")[:SHORT_TEXTS]
    space, names = Workspace(), sorted({row["labels"][0] for row in train})
    fields = "\n".join(row["text"].replace("\n", " ") for row in train), True, "", ""

    def press(table: list[list[str]]) -> list[list[str]]:
        return make_report(space, *fields, "\n".join(names), False, table, model=None)[2]

    table = [[text, guess, "ok"] for text, guess, _ in press([])]
    return seconds(lambda: press(table))


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--rows", type=int, nargs="*", default=[10_000, 100_000])
    arguments = options.parse_args()
    print_row("reviews", "format", "rows checked", "seconds", "MB")
    for count in arguments.rows:
        for case in CASES if count == arguments.rows[0] else CASES[:1]:
            print_row(count, *case, *command_cost(arguments.data, count, *case))
    print_row("a refit in the app", "", "", refit_seconds(arguments.data), "")
