"""Detectors without a neural network. Each learns from rows with `text` and `labels`."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from ..errors import InputError, require_extra
from ..labels.rules import choose_labels
from ..processing.words import terms
from ..reading.columns import Row


class Major:
    """Gives every text the commonest label."""

    def __init__(self, rows: Iterable[Row]) -> None:
        _, labels, domains = _training_set(rows)
        counts = Counter(label for one in labels for label in one)
        self.label = max(domains, key=counts.__getitem__)

    def predict(self, texts: Iterable[str]) -> list[list[str]]:
        return [[self.label] for _ in texts]


class TfidfSvm:
    """Sublinear TF-IDF, and a linear SVM with balanced class weights for each domain."""

    def __init__(self, rows: Iterable[Row]) -> None:
        require_extra("experiments", "sklearn")
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.multiclass import OneVsRestClassifier
        from sklearn.svm import LinearSVC

        texts, labels, self.domains = _training_set(rows)
        targets = np.array([[domain in one for domain in self.domains] for one in labels])
        self.vectorizer = TfidfVectorizer(analyzer=terms, sublinear_tf=True)
        self.classifier = OneVsRestClassifier(LinearSVC(class_weight="balanced", random_state=0))
        self.classifier.fit(self.vectorizer.fit_transform(texts), targets)

    def scores(self, texts: Iterable[str]) -> np.ndarray:
        """[texts, domains], the margins."""
        if not (texts := list(texts)):
            return np.zeros((0, len(self.domains)))
        features = self.vectorizer.transform(texts)
        return np.stack([svm.decision_function(features) for svm in self.classifier.estimators_], 1)

    def predict(self, texts: Iterable[str]) -> list[list[str]]:
        """The domains above 0, or else the best."""
        return choose_labels(self.scores(texts), self.domains)


class LabeledLda:
    """Labeled LDA (Ramage et al. 2009): one topic a domain, drawn from a document's own labels.

    Attributes:
        counts: [vocabulary, domains], how often each word was assigned to each domain.
        sizes: [domains], how many words were.
    """

    def __init__(self, rows: Iterable[Row], iterations: int = 100, seed: int = 0) -> None:
        require_extra("experiments", "tomotopy")
        import tomotopy

        texts, labels, domains = _training_set(rows)
        self.prior = 1 / len(domains)
        model = tomotopy.PLDAModel(latent_topics=0, topics_per_label=1, eta=self.prior, seed=seed)
        for text, one in zip(texts, labels, strict=True):
            if words := terms(text):
                model.add_doc(words, one)
        model.train(iterations, workers=1)  # More workers would not repeat a seed's result.
        self.domains = list(model.topic_label_dict)
        self.vocabulary = {word: row for row, word in enumerate(model.used_vocabs)}
        weights = [model.get_topic_word_dist(topic, normalize=False) for topic in range(model.k)]
        self.counts = (np.array(weights, np.float64).T - self.prior).round().clip(min=0)
        self.sizes = self.counts.sum(axis=0)

    def word_scores(self, words: Iterable[str]) -> np.ndarray:
        """[words, domains] by Eq. 17 of Xu and Lapata (2019). An unknown word favours no domain."""
        rows = np.array([self.vocabulary.get(word, -1) for word in words], np.int64)
        smoothed = self.counts[rows] * (rows >= 0)[:, None] + self.prior
        return smoothed / smoothed.sum(axis=1, keepdims=True)

    def scores(self, texts: Iterable[str]) -> np.ndarray:
        """[texts, domains], the expected share of each text's words that each domain generated."""
        return np.array([self._shares(text) for text in texts]).reshape(-1, len(self.domains))

    def predict(self, texts: Iterable[str]) -> list[list[str]]:
        """The domains that generated most of a text, or else the best."""
        return choose_labels(self.scores(texts), self.domains, threshold=0.5)

    def _shares(self, text: str) -> np.ndarray:
        """As if all domains were of one size: Eq. 17 gives every common word to the largest."""
        known = [word for word in terms(text) if word in self.vocabulary]
        weights = self.word_scores(known or [""]) / self.sizes
        return (weights / weights.sum(axis=1, keepdims=True)).mean(axis=0)


def _training_set(rows: Iterable[Row]) -> tuple[list[str], list[list[str]], list[str]]:
    """The texts and labels of the rows that have a label, and the domains."""
    labelled = [row for row in rows if len(row["labels"])]
    domains = sorted({label for row in labelled for label in row["labels"]})
    if len(domains) < 2:
        raise InputError(f"A baseline needs two domains or more, but the labels are {domains}.")
    return [row["text"] for row in labelled], [list(row["labels"]) for row in labelled], domains
