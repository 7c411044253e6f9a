"""Train a detector on Wiki-en, by the recipe of the bundled one with that preset.

python examples/train_detnet.py --data DIR --preset fast --output runs/detnet-fast

DIR/wiki-en holds three files: train.jsonl.gz and validation.jsonl.gz, with `text` and `labels`, and
validation-sentences.jsonl.gz, with `sentences` and `sentence_labels`.

The bundled detectors learnt from 7,955 articles that this repository does not ship, and that
`domainlens build` does not recreate. Other articles give another model, with other scores.
"""

import argparse
from pathlib import Path

from datasets import load_dataset

import domainlens

CREDITS = """\
They are articles of English Wikipedia of 2018-19, written by its contributors and shared under
CC BY-SA. Their labels come from model-written keyword rules on each article's categories, so they
are noisy. The word vectors derive from a Sentence Transformers model, under Apache-2.0. Those of
`fast` are the table of detnet-topics, whose card gives the text that it was distilled on."""

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--data", type=Path, required=True, help="the folder that holds wiki-en/")
parser.add_argument("--preset", default="fast")
parser.add_argument("--output", type=Path, required=True)
arguments = parser.parse_args()

wiki = arguments.data / "wiki-en"
validation = [
    row
    for name in ("validation", "validation-sentences")
    for row in load_dataset("json", data_files=str(wiki / f"{name}.jsonl.gz"), split="train")
]
# An article's labels are true of its opening, which the bundled recipes learn sentences from.
recipe = {} if arguments.preset.startswith("paper") else {"lead_sentences": 8}
result = domainlens.train_detector(
    wiki / "train.jsonl.gz",
    arguments.output,
    preset=arguments.preset,
    validation=validation,
    card={
        "data": CREDITS,
        "license": "cc-by-sa-4.0",
        "bundled": arguments.output.name == f"detnet-{arguments.preset}",
    },
    **recipe,
)
print(f"{result.score_name} {result.score:.2f}, on {result.measured_on}")
