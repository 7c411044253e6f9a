import pytest
import torch
from toys import TINY_SUMMARIZER

from domainlens import SummarizerConfig, SummarizerForExtractiveSummarization


def summarizer(**fields):
    torch.manual_seed(0)
    config = SummarizerConfig(vocab_size=8, dropout=0.0, **TINY_SUMMARIZER | fields)
    return SummarizerForExtractiveSummarization(config)


def logits(model):
    """Of one document that says the same three sentences twice."""
    return model(torch.arange(6).repeat(2), torch.full((6,), 2), torch.tensor([6])).logits


@pytest.mark.parametrize(
    ("fields", "looks_like_the_lead"), [({}, True), ({"restarts_positions": False}, False)]
)
def test_whether_a_later_window_is_read_as_the_lead(fields, looks_like_the_lead):
    first, second = logits(summarizer(window_size=3, **fields).eval()).chunk(2)
    assert torch.allclose(first, second, atol=1e-5) == looks_like_the_lead


def test_words_are_dropped_only_in_training():
    plain, dropping = summarizer(), summarizer(word_dropout=0.5)
    assert not torch.allclose(logits(dropping.train()), logits(plain.train()))
    assert torch.equal(logits(dropping.eval()), logits(plain.eval()))


def test_words_are_read_at_their_scale():
    plain, scaled = summarizer(), summarizer(word_scale=0.25)
    assert not torch.allclose(logits(scaled), logits(plain), atol=1e-3)
    plain.get_word_encoder().embeddings.weight.data *= 0.25
    torch.testing.assert_close(logits(scaled), logits(plain))
