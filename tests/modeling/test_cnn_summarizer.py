import pytest
import torch
from torch.nn import functional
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


@pytest.mark.parametrize("sizes", [[3, 4, 5], [1], [2], [6, 1]])
def test_the_cnn_is_a_convolution_of_each_sentence_by_itself(sizes):
    encoder = summarizer(kernel_sizes=sizes).model.sentence_encoder
    for kernel in encoder.convolutions:
        torch.nn.init.normal_(kernel.bias, std=0.3)
    lengths = torch.tensor([1, 7, 2, 4])
    words = torch.randn(14, encoder.convolutions[0].in_channels, requires_grad=True)

    def pooled(sentence, kernel):
        [size] = kernel.kernel_size
        return kernel(functional.pad(sentence.T, (size // 2, (size - 1) // 2))).relu().amax(1)

    sentences = words.split(lengths.tolist())
    wanted = torch.stack(
        [torch.cat([pooled(one, kernel) for kernel in encoder.convolutions]) for one in sentences]
    )
    found, inputs = encoder(words, lengths), [words, *encoder.parameters()]
    torch.testing.assert_close(found, wanted)
    torch.testing.assert_close(*(torch.autograd.grad(one.sum(), inputs) for one in (found, wanted)))


def test_rescaled_words_are_read_alike_whatever_their_size():
    plain, rescaling = summarizer(), summarizer(word_rms=0.25)
    rescaling.get_word_encoder().embeddings.weight.data *= torch.arange(1, 9)[:, None]
    assert not torch.allclose(logits(rescaling), logits(plain), atol=1e-3)
    table = plain.get_word_encoder().embeddings.weight.data
    table *= 0.25 / table.norm(dim=1, keepdim=True)  # It is read at the root of its width.
    torch.testing.assert_close(logits(rescaling), logits(plain))
