"""Quality against speed, beside the tools that one would pick instead, as a table and a plot.

Quality is macro-F1 on SIB-200's sentences. Speed is sentences of news-en/test a second, from raw
text. Every trained system learns from wiki-en/train.
"""

import random
from pathlib import Path

from common import MINILM, detector, macro_f1, parser, print_row, rows, seconds
from curators import fast_text
from detection import logistic
from matplotlib.figure import Figure
from model2vec.distill import distill
from transformers import pipeline

from domainlens.configuration.default_domains import DEFAULT_DOMAINS
from domainlens.evaluation.baselines import TfidfSvm
from domainlens.processing.document import as_document


def zero_shot():
    classify = pipeline("zero-shot-classification", "facebook/bart-large-mnli", batch_size=7)
    options = {
        "candidate_labels": list(DEFAULT_DOMAINS),
        "hypothesis_template": "This text is about {}.",
    }
    return lambda texts: [classify(text, **options)["labels"][:1] for text in texts]


def by_sentence(predict):
    """A system's labels for short texts, and its way to label every sentence of whole documents."""
    return predict, lambda texts: predict(
        [s for text in texts for s in as_document(text).sentences]
    )


def ours(model, **options):
    detect = detector(model, **options)
    return lambda texts: [result["labels"] for result in detect(texts, level="document")], detect


def plot(points, path):
    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.subplots()
    for name, (speed, quality) in points.items():
        is_ours = name.startswith("detnet")
        axes.scatter(
            speed, quality, marker="o" if is_ours else "s", c="#0072b2" if is_ours else "#777"
        )
        shift = (0, -12) if name in ("detnet-accurate", "TF-IDF + SVM") else (0, 6)
        axes.annotate(name, (speed, quality), shift, textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="sentences a second, on two cores", ylabel="macro-F1 on SIB-200")
    axes.margins(0.25)
    figure.savefig(path, dpi=110)


options = parser(__doc__)
options.add_argument("--plot", type=Path, default=Path("quality-against-speed.png"))
options.add_argument("--nli-sentences", type=int, default=42)
arguments = options.parse_args()
train, test = (
    rows(arguments.data, name) for name in ("wiki-en/train", "human-sentences/sib200-en")
)
sentences = [(one, row["labels"]) for row in train for one in as_document(row).sentences[:8]]
news = [row["text"] for row in rows(arguments.data, "news-en/test")]
random.Random(0).shuffle(test)
few = arguments.nli_sentences

# Each system, with the documents that it is timed on and the sentences that it is scored on.
systems = {
    "detnet-fast": (lambda: ours("detnet-fast"), news, test),
    "detnet-accurate": (lambda: ours("detnet-accurate"), news[::24], test),
    "detnet-accurate, onnx": (lambda: ours("detnet-accurate", backend="onnx"), news[::24], test),
    "TF-IDF + SVM": (lambda: by_sentence(TfidfSvm(train).predict), news, test),
    "fastText": (lambda: by_sentence(fast_text(sentences)), news, test),
    "model2vec": (lambda: by_sentence(logistic(train, distill(MINILM).encode, 8)), news, test),
    "bart-large-mnli": (
        lambda: by_sentence(zero_shot()),
        [" ".join(as_document(news[0]).sentences[:8])],
        test[:few],
    ),
}
print_row("system", "sentences a second", "macro-F1", f"macro-F1 on {few} of the sentences")
points = {}
for name, (build, documents, scored) in systems.items():
    label, label_documents = build()
    found, gold = label([row["text"] for row in scored]), [row["labels"] for row in scored]
    count = sum(len(as_document(text).spans) for text in documents)
    speed = count / seconds(lambda run=label_documents, texts=documents: run(texts))
    quality = macro_f1(found, gold)
    print_row(name, speed, quality if scored is test else "", macro_f1(found[:few], gold[:few]))
    points[name if scored is test else f"{name} ({few} sentences)"] = speed, quality
plot(points, arguments.plot)
