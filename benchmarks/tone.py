"""How many of the complaints and the praise that a report quotes are such."""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from common import parser, print_row

import domainlens
from domainlens.pipelines.sentiment import SIDES
from domainlens.reading.columns import Row
from domainlens.reading.tables import read_table

DOMAINS = ["food", "drinks", "service", "price", "ambience", "location"]
# One report quotes little, so each set is also cut into this many parts, with a report on each.
PARTS = 3


def quoted_tones(reviews: list[Row]) -> Iterator[tuple[str, str]]:
    """For each quotation, its side in the report and the true tone of its sentence."""
    report = domainlens.report(
        [{"sentences": one["sentences"]} for one in reviews], DOMAINS, tone=True
    )
    for domain in report["domains"].values():
        for side in SIDES:
            for quoted in domain["tone"][side]["summary"]:
                review = reviews[quoted["document"]]
                pairs = zip(review["sentences"], review["tones"], strict=True)
                yield side, next(tone for sentence, tone in pairs if quoted["text"] in sentence)


def measure(file: Path) -> Iterator[list[float]]:
    reviews = list(read_table(file, ["sentences"]))
    for parts in [reviews], [reviews[at::PARTS] for at in range(PARTS)]:
        pairs = [pair for part in parts for pair in quoted_tones(part)]
        right = Counter(side for side, tone in pairs if side == tone)
        quoted = Counter(side for side, _ in pairs)
        shares = [100 * right[side] / quoted[side] for side in SIDES]
        yield [len(parts), len(pairs), *shares, 100 * right.total() / len(pairs)]


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--split", default="test", choices=["validation", "test"])
    arguments = options.parse_args()
    logging.getLogger("domainlens").setLevel(logging.ERROR)
    print_row("set", "reports", "quotations", "complaints", "praise", "both")
    for file in sorted(arguments.data.glob(f"tone/*/{arguments.split}.jsonl.gz")):
        for row in measure(file):
            print_row(file.parent.name, *row)
