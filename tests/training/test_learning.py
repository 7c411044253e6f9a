import pytest
from toys import TINY_DETECTOR, TINY_SUMMARIZER, labelled_documents, summarized_documents

from domainlens import train_detector, train_summarizer
from domainlens.errors import DomainLensWarning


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
