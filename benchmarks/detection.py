"""Macro-F1 of detectors and baselines on the seven domains, and what their word scores mean."""

import re
from pathlib import Path

import yaml
from common import best_domain, detector, macro_f1, minilm, opening, parser, print_row, rows
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer

from domainlens.evaluation.baselines import TfidfSvm
from domainlens.evaluation.scoring import detection_report
from domainlens.labels.rules import choose_labels

ENGLISH = ["wiki-en/test", "wiki-en/test-sentences"]
ENGLISH += ["human-sentences/sib200-en", "human-sentences/cap-sotu"]
TELLING = re.compile(r"\[(\w+) (\w+)\]")
FUNCTION_WORD = re.compile(
    "the|an?|and|or|but|of|in|on|to|for|with|from|by|about|over|under|after|until|while|then|that"
    "|why|his|her|its|is|was|had|could|most",
    re.IGNORECASE,
)


def logistic(train, embed, sentences=3):
    """Logistic regression on the vectors of the training documents' opening sentences."""

    binarizer = MultiLabelBinarizer()
    targets = binarizer.fit_transform([row["labels"] for row in train])
    model = OneVsRestClassifier(LogisticRegression(C=10, class_weight="balanced"))
    model.fit(embed([opening(row["text"], sentences) for row in train]), targets)
    return lambda texts: choose_labels(model.decision_function(embed(texts)), binarizer.classes_)


def baseline_f1(predict, test):
    if "sentences" not in test[0]:
        return macro_f1(predict([row["text"] for row in test]), [row["labels"] for row in test])
    texts = [sentence for row in test for sentence in row["sentences"]]
    return macro_f1(predict(texts), [labels for row in test for labels in row["sentence_labels"]])


def detector_f1(detect, test):
    report = detection_report(detect, test)
    return report["sentences" if "sentences" in test[0] else "documents"]["macro_f1"]


def word_checks(detect):
    """Telling words whose best domain is their own, and function words that have a label."""
    sentences = yaml.safe_load(Path(__file__).with_name("mixed_sentences.yaml").read_text())["test"]
    right, labelled = [], []
    for marked in sentences:
        telling = dict(TELLING.findall(marked))
        for word in detect(TELLING.sub(r"\1", marked), level="word")["sentences"][0]["words"]:
            if word["text"] in telling:
                right.append(best_domain(word) == [telling[word["text"]]])
            elif FUNCTION_WORD.fullmatch(word["text"]):
                labelled.append(bool(word["labels"]))
    return f"{sum(right)} of {len(right)}", f"{sum(labelled)} of {len(labelled)}"


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--systems", nargs="+", default=["svm", "minilm", "detnet-fast"])
    options.add_argument("--sets", nargs="+", default=ENGLISH)
    options.add_argument("--backend", default="torch")
    options.add_argument("--dtype")
    arguments = options.parse_args()
    tests = [rows(arguments.data, name) for name in arguments.sets]
    print_row("system", *arguments.sets, "telling words right", "function words labelled")
    for system in arguments.systems:
        if system in ("svm", "minilm"):
            train = rows(arguments.data, "wiki-en/train")
            predict = (
                TfidfSvm(train).predict if system == "svm" else logistic(train, minilm().encode)
            )
            print_row(system, *(baseline_f1(predict, test) for test in tests), "", "")
        else:
            detect = detector(system, backend=arguments.backend, dtype=arguments.dtype)
            print_row(system, *(detector_f1(detect, test) for test in tests), *word_checks(detect))
