"""Rebuild detnet-topics and, with --distil, the static table that every `fast` model starts from.

python examples/train_topics.py --data DIR --output runs/detnet-topics
"""

import argparse
import random
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from datasets import load_dataset

import domainlens
from domainlens.processing.document import as_document

# How many sentences are drawn from each document of each set. Their labels are not used.
SENTENCES = {
    "wiki-en": 8,
    "publications": 4,
    **dict.fromkeys(["categories/banking77", "categories/hwu64", "categories/mams"], 3),
    "categories/dbpedia14": 3,
    **dict.fromkeys(["passages/oposum-tv", "passages/oposum-boots"], 8),
    "summaries/scitldr": 3,
    "summaries/qmsum": 8,
}
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# A long article's later parts stray from its topic.
OPENING = 6000
CREDITS = """\
None has a label: the topics were fitted to them from model-written definitions. They are sentences
of English Wikipedia of 2018-19 (CC BY-SA); of news articles, which remain their publishers'
copyright and were gathered for research; and of Banking77 (Casanueva et al. 2020, CC BY), HWU64
(Liu et al. 2019, CC BY), DBpedia (Zhang et al. 2015, CC BY-SA), MAMS (Jiang et al. 2019), OpoSum
(Angelidis and Lapata 2018) and SciTLDR (Cachola et al. 2020), all three Apache-2.0, and QMSum
(Zhong et al. 2021, MIT). The model stores none of their text. Its word vectors were distilled on
the same sentences from a Sentence Transformers model, under Apache-2.0. The topics are the top
level of the IPTC's Media Topics (CC BY), under short names."""


def excerpts(data: Path, name: str) -> Iterator[dict[str, list[str]]]:
    file = str(data / name / "train.jsonl.gz")
    for number, row in enumerate(load_dataset("json", data_files=file, split="train")):
        sentences = row.get("sentences") or as_document(row["text"][:OPENING]).sentences
        order = random.Random(number).sample(range(len(sentences)), len(sentences))
        yield {"sentences": [sentences[at] for at in sorted(order[: SENTENCES[name]])]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--distil", action="store_true", help="make the table anew too")
    parser.add_argument("--mixed-precision", help="bf16 is faster on processors that have it")
    arguments = parser.parse_args()
    result = domainlens.train_detector(
        chain.from_iterable(excerpts(arguments.data, name) for name in SENTENCES),
        arguments.output,
        domains=Path(__file__).with_name("topics.yaml"),
        **({"encoder": ENCODER, "english_only": True} if arguments.distil else {}),
        phrase_cost=1.0,  # A sentence of news seldom has two subjects.
        mixed_precision=arguments.mixed_precision,
        card={
            "data": CREDITS,
            "license": "cc-by-sa-4.0",
            "bundled": arguments.output.name == "detnet-topics",
        },
    )
    print(result.findings)
