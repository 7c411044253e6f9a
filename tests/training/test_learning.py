"""The papers' presets learn, at their own depth, initialisation and norms, and say if they fail."""

import pytest
from toys import TINY_DETECTOR, TINY_SUMMARIZER, labelled_documents, summarized_documents
from transformers import pipeline

from domainlens import train_detector, train_summarizer
from domainlens.configuration.presets import DETECTOR_PRESETS, SUMMARIZER_PRESETS
from domainlens.errors import DomainLensWarning

NARROW = {"embedding_size": 32, "hidden_size": 32, "intermediate_size": 64}
SHORT = {"epochs": 1, "batch_size": 16, "learning_rate": 1e-3, "validations": 1}
# Embeddings start smaller in a larger vocabulary. With as many words for each dimension as the
# presets have, they start at their real size, which positions can drown.
RARE_WORDS = " ".join(f"Word{number}" for number in range(30_000 * 32 // 256))


def with_rare_words(rows):
    """They enter the vocabulary from beyond the sentences that training reads."""
    return [
        rows[0] | {"text": f"{rows[0]['text']}{' The old one.' * 6} {RARE_WORDS} {RARE_WORDS}."},
        *rows,
    ]


def papers(presets):
    return [name for name in presets if name.startswith("paper-")]


@pytest.mark.parametrize("preset", papers(DETECTOR_PRESETS))
def test_a_papers_detector_learns(tmp_path, preset):
    rows = with_rare_words(labelled_documents(400))
    validation = [row for row in labelled_documents(100, seed=1) if len(row["labels"]) == 1]
    options = NARROW | SHORT | {"preset": preset, "validation": validation, "max_sentences": 6}
    assert train_detector(rows, tmp_path, **options).score > 93


@pytest.mark.parametrize("preset", papers(SUMMARIZER_PRESETS))
def test_a_papers_summarizer_learns(tmp_path, tiny_encoder, preset):
    topics = [("alpha", "sea"), ("beta", "sea")]
    rows = with_rare_words(summarized_documents(600, topics=topics))
    encoder = tiny_encoder if "bert" in preset else None
    options = NARROW | SHORT | {"num_filters": 12, "max_sentences": 6, "validations": 0}
    options["epochs"] = 3 if encoder else 1
    train_summarizer(rows, tmp_path, preset=preset, encoder=encoder, **options)
    test = summarized_documents(40, seed=1, topics=topics)
    results = pipeline("extractive-summarization", model=tmp_path)(test, num_sentences=1)
    pairs = zip(results, test, strict=True)
    assert sum(result["summary_text"] == row["summary"] for result, row in pairs) >= 36


def test_a_detector_no_better_than_the_commonest_label_is_a_warning(tmp_path):
    validation = [row | {"labels": ["sea"]} for row in labelled_documents(8)]
    options = TINY_DETECTOR | {"preset": "paper-1h", "epochs": 1, "validation": validation}
    with pytest.warns(DomainLensWarning, match=r"commonest label \(100.0\)"):
        train_detector(labelled_documents(16), tmp_path, **options)


def test_a_summarizer_no_better_than_lead_is_a_warning(tmp_path):
    rows = summarized_documents(16)
    validation = [row | {"summary": ". ".join(row["text"].split(". ")[:3])} for row in rows]
    options = TINY_SUMMARIZER | {"preset": "paper-basic", "epochs": 1, "validation": validation}
    with pytest.warns(DomainLensWarning, match=r"first three sentences \(100.0\)"):
        train_summarizer(rows, tmp_path, **options)
