import numpy as np
import pytest

from domainlens import DomainLensWarning, InputError, SummarizerConfig
from domainlens.labels.rules import choose_labels
from domainlens.metrics.oracle import greedy_oracle
from domainlens.metrics.rouge import rouge
from domainlens.processing.document import Document, as_document
from domainlens.summaries.budget import Budget
from domainlens.summaries.composing import Merit, compose
from domainlens.summaries.coverage import Coverage
from domainlens.summaries.eligibility import eligible_sentences, leans_back
from domainlens.summaries.pool import Pool
from domainlens.summaries.ranking import SummaryPrediction, choose_sentences

PROSE = "The council approved the new bridge on Monday."
LENGTHS = ["a b c d e f", "a b c d e", "a b c", "a"]


@pytest.mark.parametrize(
    ("budget", "expected"),
    [
        (Budget(num_sentences=2), [0, 1]),
        (Budget(num_sentences=9), [0, 1, 2, 3]),
        (Budget(ratio=0.26), [0, 1]),
        (Budget(max_words=9), [1, 2, 3]),
        (Budget(max_words=6), [1]),
    ],
)
def test_budgets(budget, expected):
    assert budget.fill([1, 0, 2, 3], LENGTHS, eligible=4) == expected


def test_a_ratio_is_not_rounded_up_by_floating_point():
    assert len(Budget(ratio=0.07).fill(range(100), ["a"] * 100, eligible=100)) == 7


def test_when_nothing_fits_the_best_sentence_is_kept_with_a_warning():
    with pytest.warns(DomainLensWarning, match="2 words"):
        assert Budget(max_words=2).fill([1, 0], LENGTHS, eligible=2) == [1]


@pytest.mark.parametrize(
    "options",
    [
        {"num_sentences": 0},
        {"num_sentences": 1.5},
        {"max_words": -1},
        {"ratio": 0},
        {"ratio": 1.1},
        {"ratio": 0.5, "max_words": 9},
    ],
)
def test_a_bad_length_is_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        Budget(**options)


def test_labels_are_best_first_and_fall_back_only_when_allowed():
    scores = np.array([[0.2, -0.1, 0.7], [-0.5, -0.2, -0.9]])
    assert choose_labels(scores, "abc") == [["c", "a"], ["b"]]
    assert choose_labels(scores, "abc", threshold=0.5, fallback=False) == [["c"], []]


def test_the_oracle_skips_repeats_and_stops_when_nothing_helps():
    sentences = ["dogs bark", "cats sleep all day", "cats sleep all night", "birds sing", "no"]
    assert greedy_oracle(sentences, "cats sleep all day\nbirds sing") == [1, 3]
    assert greedy_oracle(sentences, "cats sleep all day\nbirds sing", limit=1) == [1]
    assert greedy_oracle(sentences, "fish swim") == []


def test_rouge_and_the_oracle_read_chinese():
    assert rouge("医生治病", "医生看病")["rouge1"] == pytest.approx(75)
    assert greedy_oracle(["天气很好。", "医生治疗病人。"], "医生看病") == [1]


@pytest.mark.parametrize(
    "furniture",
    [
        "Photograph: Jo Smith/Agency",
        "By Jo Smith and Al Brown",
        "Read more: the council's other plans",
        "Scroll down for video",
        "Our reporters in Rome contributed to this report.",
        "https://example.com/bridge",
        "[bridge]: https://example.com/bridge",
        "![The bridge](bridge.png)",
        "| span | cost |",
        "```python\nprint('The bridge is open.')\n\nclose(bridge)\n```",
        "    total = cost * spans\n    print(total)",
        PROSE.upper(),
    ],
)
def test_repeats_and_non_prose_are_not_eligible(furniture):
    document = as_document(f"{PROSE}\n\n{furniture}\n\nWork starts in May.")
    found = [document.sentences[index] for index in eligible_sentences(document)]
    assert found == [PROSE, "Work starts in May."]


@pytest.mark.parametrize(
    "prose",
    [
        "By Monday the bridge was shut.",
        "Watch the budget closely.",
        "Share this cost with the county, the mayor said.",
        "Sign up fees have doubled since the gym was sold.",
    ],
)
def test_prose_that_opens_like_furniture_is_eligible(prose):
    assert eligible_sentences(as_document(f"{PROSE} {prose}")) == [0, 1]


def composed(document, budget):
    """What is chosen, best first, when each sentence is worth more than the next."""
    count = len(document.sentences)
    merit = Merit(Coverage.of_nothing(count), np.linspace(1, 0, count))
    return compose(Pool([document]), merit, budget)


def test_a_text_with_no_prose_is_all_eligible():
    assert eligible_sentences(as_document("```\nx = 1\n```\n\n| a | b |")) == [0, 1]


@pytest.mark.parametrize(
    "poor",
    [
        '"We will build it whatever the cost may be.',
        "That is all there is to say,” she added.",
        "'We will build it whatever the cost may be.",
        "The mayor (pictured) opened the old bridge in May.",
        "A heading about the bridge and its cost",
        "Not yet.",
        "(The full text is on the council's site).",
    ],
)
def test_what_reads_badly_alone_comes_last(poor):
    document = Document.from_sentences([poor, PROSE, 'She said "we can\'t wait" and left.'])
    assert composed(document, Budget(2)) == [1, 2]


def test_a_sentence_from_the_middle_of_a_quotation_comes_last():
    parts = ['"We did not do it, he said.', "We have no record anywhere.", 'That is all we know."']
    document = Document(
        text := " ".join([*parts, PROSE]),
        [(text.index(p), text.index(p) + len(p)) for p in [*parts, PROSE]],
    )
    assert composed(document, Budget(1)) == [3]


@pytest.mark.parametrize(
    ("sentence", "leans"),
    [
        ("He was born in Leeds.", True),
        ("However, the vote was close.", True),
        ('"It will cost too much," she said.', True),
        ("As a result, the road was shut.", True),
        ("但是法院没有同意。", True),
        ("As a result of the storm, the road was shut.", False),
        ("This Agreement ends in May.", False),
        ("It is unlawful to park on the bridge.", False),
        ("Helen was born in Leeds.", False),
        ("So-called experts disagree.", False),
    ],
)
def test_what_leans_on_the_sentence_before(sentence, leans):
    assert leans_back(Document.from_sentences([PROSE, sentence]), 1) == leans
    assert not leans_back(Document.from_sentences([sentence]), 0)


def choose(sentences, logits, budget, words=None):
    ids = np.array([1, 2, 1, 2, 3, 4])
    prediction = SummaryPrediction(np.array(logits), np.array([2, 2, 2]), ids, ids > 0, words)
    pool = Pool([Document.from_sentences(sentences)])
    return sorted(choose_sentences(pool, prediction, budget, SummarizerConfig()))


def test_a_sentence_is_chosen_for_what_it_adds():
    sentences = [PROSE, "Work on the bridge starts in May.", "The ferry will close next year."]
    words = np.array([[0.9, 0, 0]] * 4 + [[0.6, 0, 0]] * 2)
    assert choose(sentences, [1, 0.9, 0], Budget(2)) == [0, 1]
    assert choose(sentences, [1, 0.9, 0], Budget(2), words) == [0, 2]


@pytest.mark.parametrize(
    ("logits", "budget", "expected"),
    [
        ([-1, 3, 0], Budget(2), [0, 1]),
        ([-1, 3, 0], Budget(1), [2]),
        ([-1, 3, 0], Budget(max_words=14), [0, 2]),
        ([-6, 1, 0], Budget(3), [0, 1, 2]),
    ],
)
def test_a_leaning_sentence_comes_with_the_one_before_or_gives_way(logits, budget, expected):
    sentences = [PROSE, "It will cost the town nine million pounds.", "The ferry closes next year."]
    assert choose(sentences, logits, budget) == expected
