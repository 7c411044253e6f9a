from pathlib import Path

import pytest
import torch
from toys import labelled_documents
from transformers import AutoConfig, AutoModel, pipeline

import domainlens
from domainlens.encoders import onnx_conversion, onnx_runtime
from domainlens.modeling.word_encoders import HubEncoder
from domainlens.reading.tables import read_table

QUICK = {"epochs": 1, "min_steps": 2, "validations": 0}
TEXT = "The old ship was near a whale. A cow and a sheep. The big rocket was very near the moon."


def letters(sentences):
    return [[4 + ord(letter) % 46 for letter in sentence[::4]] for sentence in sentences]


@torch.no_grad()
def random_encoder(kind, averaged=1, **settings):
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    stored = AutoConfig.for_model(kind, vocab_size=50, num_hidden_layers=2, **sizes, **settings)
    config = domainlens.DetNetConfig(
        word_encoder="hub",
        encoder_name=kind,
        encoder_config=stored.to_dict(),
        encoder_markers=[2, 3],
        encoder_layers=averaged,
    )
    torch.manual_seed(0)
    encoder = HubEncoder(config).eval()
    for name, weights in encoder.named_parameters():
        if name.endswith("bias"):
            weights.normal_(std=0.1)
    return encoder


@pytest.fixture(scope="module")
def detector(tiny_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("accurate")
    domainlens.train_detector(
        labelled_documents(16), folder, preset="accurate", encoder=tiny_encoder, **QUICK
    )
    return str(folder)


def test_onnx_stays_near_torch_and_is_converted_once(detector, monkeypatch):
    def scores(pipe):
        return [score for one in pipe(TEXT)["sentences"] for score in one["scores"].values()]

    reference = pipeline("domain-detection", model=detector)
    expected = scores(reference)
    found = scores(pipeline("domain-detection", model=reference.model, backend="onnx"))
    assert found != expected
    assert found == pytest.approx(expected, abs=0.02)
    assert scores(reference) == expected
    monkeypatch.delattr(onnx_conversion, "faithful_graph")
    assert scores(pipeline("domain-detection", model=detector, backend="onnx")) == found


def test_onnx_keeps_a_graph_for_each_precision(detector, monkeypatch, tmp_path):
    def scores(cache, *dtypes):
        (tmp_path / cache).mkdir()
        monkeypatch.setattr(onnx_runtime, "cached_assets_path", lambda *_: tmp_path / cache)
        for dtype in dtypes:
            found = pipeline("domain-detection", detector, backend="onnx", dtype=dtype)(TEXT)
        return found

    assert scores("used", "bfloat16", "float32") == scores("clean", "float32")


def test_a_damaged_onnx_graph_is_made_again(detector, monkeypatch, tmp_path):
    monkeypatch.setattr(onnx_runtime, "cached_assets_path", lambda *_: tmp_path)
    expected = pipeline("domain-detection", detector, backend="onnx")(TEXT)
    next(tmp_path.glob("*.onnx")).write_bytes(b"damaged")
    assert pipeline("domain-detection", detector, backend="onnx")(TEXT) == expected


def test_an_onnx_copy_shares_weights_but_moves_alone(detector):
    model = AutoModel.from_pretrained(detector)
    twin = onnx_runtime.with_onnx_encoder(model, letters)
    own, copied = (next(one.get_word_encoder().encoder.parameters()) for one in (model, twin))
    assert own.data_ptr() == copied.data_ptr()
    twin.to(torch.bfloat16)
    assert (own.dtype, copied.dtype) == (torch.float32, torch.bfloat16)


@pytest.mark.parametrize("averaged", [1, 2])
@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta"])
@torch.no_grad()
def test_onnx_gives_each_token_its_own_vector(kind, averaged):
    encoder = random_encoder(kind, averaged)
    lengths = torch.tensor([3, 600, 1, 0, *[7] * 100, 3])
    input_ids = torch.randint(4, 50, [int(lengths.sum())])
    expected = encoder(input_ids, lengths)
    encoder.runtime = onnx_runtime.load_runtime(encoder, letters)
    assert 0 < (encoder(input_ids, lengths) - expected).abs().max() < 0.02


@pytest.mark.parametrize("huge", [30, 1e7])
@torch.no_grad()
def test_a_huge_channel_does_not_drown_the_others(huge):
    """As in RoBERTa. The first is evened out, and the second is left in float32."""
    encoder = random_encoder("roberta")
    for layer in encoder.encoder.encoder.layer:
        layer.intermediate.dense.bias[0] = huge
        layer.output.dense.weight.mul_(100)[:, 0] = 0
    input_ids, lengths = torch.randint(4, 50, [70]), torch.full([10], 7)
    expected = encoder(input_ids, lengths)
    found = onnx_runtime.load_runtime(encoder, letters)(input_ids, lengths)
    assert (found - expected).norm() < 0.05 * (expected - expected.mean(0)).norm()


def test_a_conversion_that_is_too_far_is_refused_and_not_kept(monkeypatch, tmp_path):
    monkeypatch.setattr(onnx_runtime, "cached_assets_path", lambda *_: tmp_path)
    causal = random_encoder("bert", is_decoder=True, initializer_range=0.3)
    with pytest.raises(domainlens.InputError, match="torch backend"):
        onnx_runtime.load_runtime(causal, letters)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_roberta_keeps_its_scores(tmp_path):
    examples, roberta = Path(__file__).parents[2] / "examples", "FacebookAI/roberta-base"
    domainlens.train_detector(
        examples / "reviews.csv", tmp_path, preset="accurate", encoder=roberta
    )
    texts = [row["text"] for row in read_table(examples / "cafe.csv", ["text"])]

    def scores(backend):
        results = domainlens.pipeline(model=tmp_path, backend=backend)(texts)
        return torch.tensor([list(result["scores"].values()) for result in results])

    exact = scores("torch")
    assert (scores("onnx") - exact).norm() < 0.2 * (exact - exact.mean(0)).norm()


def test_an_unknown_backend_lists_the_choices(detector):
    with pytest.raises(ValueError, match="torch, onnx"):
        pipeline("domain-detection", model=detector, backend="tensorrt")
