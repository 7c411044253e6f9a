import numpy as np
import pytest
from toys import labelled_documents

from domainlens.errors import InputError
from domainlens.evaluation.baselines import LabeledLda, Major, TfidfSvm

TWO = [{"text": "cow cow barn", "labels": ["farm"]}, {"text": "ship barn", "labels": ["sea"]}]


def test_major_gives_the_commonest_label():
    assert Major([*TWO, TWO[1]]).predict(["cow", ""]) == [["sea"], ["sea"]]


@pytest.mark.parametrize("baseline", [TfidfSvm, LabeledLda])
def test_learns_topics_from_mixed_documents(baseline):
    model = baseline(labelled_documents(120))
    texts = ["The cow and the tractor.", "A whale near the ship.", "A comet, a planet."]
    assert model.predict(texts) == [["farm"], ["sea"], ["space"]]
    assert [len(labels) for labels in model.predict(["", "unheard"])] == [1, 1]
    assert model.predict([]) == []


def test_the_svm_gives_several_labels():
    [labels] = TfidfSvm(labelled_documents(120)).predict(["cow barn wheat ship anchor whale"])
    assert sorted(labels) == ["farm", "sea"]


@pytest.mark.parametrize("baseline", [TfidfSvm, LabeledLda])
def test_reads_chinese_as_words(baseline):
    rows = [
        {"text": "医生在医院治疗病人", "labels": ["health"]},
        {"text": "法官在法院审理案件", "labels": ["law"]},
    ]
    assert baseline(rows).predict(["这家医院", "那个法官"]) == [["health"], ["law"]]


def test_word_scores_follow_equation_17():
    model = LabeledLda(TWO)
    scores = model.word_scores(["cow", "barn", "unheard"])[:, model.domains.index("farm")]
    np.testing.assert_allclose(scores, [2.5 / 3, 0.5, 0.5])


def test_common_words_do_not_hand_a_text_to_the_largest_domain():
    rows = [{"text": "the cow", "labels": ["farm"]}] * 20 + [
        {"text": "the ship", "labels": ["sea"]}
    ]
    assert LabeledLda(rows).predict(["the the the ship"]) == [["sea"]]


@pytest.mark.parametrize("baseline", [Major, TfidfSvm, LabeledLda])
def test_one_domain_is_refused(baseline):
    with pytest.raises(InputError, match="two domains"):
        baseline(TWO[:1])
