import pytest
import torch
from toys import TINY_SUMMARIZER, labelled_documents, summarized_documents
from transformers import AutoConfig, AutoModel, AutoTokenizer, pipeline

import domainlens
from domainlens.modeling import onnx_graph, onnx_runtime
from domainlens.modeling.word_encoders import HubEncoder

QUICK = {"epochs": 1, "min_steps": 2, "validations": 0}
TEXT = "The old ship was near a whale. A cow and a sheep. The big rocket was very near the moon."


def train_summarizer(folder, encoder, preset, seed=0):
    rows = summarized_documents(8, seed)
    domainlens.train_summarizer(
        rows, folder, preset=preset, encoder=encoder, **QUICK | TINY_SUMMARIZER
    )
    return AutoModel.from_pretrained(folder).base_model.word_encoder


@pytest.fixture(scope="module")
def detector(tiny_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("accurate")
    domainlens.train_detector(
        labelled_documents(16), folder, preset="accurate", encoder=tiny_encoder, **QUICK
    )
    return str(folder)


@torch.no_grad()
def test_features_are_the_mean_of_berts_last_four_layers(tiny_encoder, tmp_path):
    with torch.enable_grad():
        encoder = train_summarizer(tmp_path, tiny_encoder, "paper-bert")
    inputs = AutoTokenizer.from_pretrained(tiny_encoder)("the old ship", return_tensors="pt")
    layers = AutoModel.from_pretrained(tiny_encoder)(**inputs, output_hidden_states=True)
    expected = sum(layers.hidden_states[1:])[0, 1:-1] / 4
    # A frozen encoder keeps its weights, and its dropout stays off in training.
    found = encoder.train()(inputs["input_ids"][0, 1:-1], torch.tensor([3]))
    torch.testing.assert_close(found, expected)


def test_frozen_features_are_computed_once(tiny_encoder, tmp_path, monkeypatch):
    calls = []
    forward = HubEncoder.forward
    monkeypatch.setattr(HubEncoder, "forward", lambda *args: calls.append(1) or forward(*args))
    train_summarizer(tmp_path / "first", tiny_encoder, "paper-bert", seed=77)
    assert len(calls) == 1
    train_summarizer(tmp_path / "second", tiny_encoder, "paper-bert-tag", seed=77)
    assert len(calls) == 1


def test_a_tuned_encoder_is_trained_and_stored(tiny_encoder, tmp_path):
    tuned = train_summarizer(tmp_path, tiny_encoder, "fine-tuned").encoder
    original = AutoModel.from_pretrained(tiny_encoder)
    change = tuned.get_input_embeddings().weight - original.get_input_embeddings().weight
    assert 0 < change.abs().max() < 1e-3


def test_a_distilled_table_follows_its_encoder(tiny_encoder, tmp_path):
    rows = labelled_documents(200)
    domainlens.train_detector(rows, tmp_path, encoder=tiny_encoder, **QUICK)
    table = AutoModel.from_pretrained(tmp_path).base_model.word_encoder
    sentences = [row["text"].split(".")[0] + "." for row in labelled_documents(40, seed=1)]
    inputs = AutoTokenizer.from_pretrained(tiny_encoder)(sentences, return_tensors="pt")
    taught = AutoModel.from_pretrained(tiny_encoder)(**inputs).last_hidden_state[:, 1:-1].mean(1)
    learnt = table.alone(inputs["input_ids"][:, 1:-1].flatten()).view(40, 7, -1).mean(1)
    distances = [
        torch.pdist(torch.nn.functional.normalize(v - v.mean(0))) for v in (taught, learnt)
    ]
    assert torch.stack(distances).corrcoef()[0, 1] > 0.9


def test_onnx_stays_near_torch_and_is_converted_once(detector, monkeypatch):
    def scores(pipe):
        return [score for one in pipe(TEXT)["sentences"] for score in one["scores"].values()]

    reference = pipeline("domain-detection", model=detector)
    expected = scores(reference)
    found = scores(pipeline("domain-detection", model=reference.model, backend="onnx"))
    assert found != expected
    assert found == pytest.approx(expected, abs=0.02)
    assert scores(reference) == expected
    monkeypatch.delattr(onnx_graph, "bert_graph")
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
    twin = onnx_runtime.with_onnx_encoder(model)
    own, copied = (next(one.get_word_encoder().encoder.parameters()) for one in (model, twin))
    assert own.data_ptr() == copied.data_ptr()
    twin.to(torch.bfloat16)
    assert (own.dtype, copied.dtype) == (torch.float32, torch.bfloat16)


@pytest.mark.parametrize("averaged", [1, 2])
@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta"])
@torch.no_grad()
def test_onnx_gives_each_token_its_own_vector(kind, averaged):
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    stored = AutoConfig.for_model(kind, vocab_size=50, num_hidden_layers=2, **sizes)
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
    lengths = torch.tensor([3, 600, 1, 0, *[7] * 100, 3])
    input_ids = torch.randint(4, 50, [int(lengths.sum())])
    expected = encoder(input_ids, lengths)
    encoder.runtime = onnx_runtime.OnnxRuntime(encoder)
    assert 0 < (encoder(input_ids, lengths) - expected).abs().max() < 0.02


def test_an_unknown_backend_lists_the_choices(detector):
    with pytest.raises(ValueError, match="torch, onnx"):
        pipeline("domain-detection", model=detector, backend="tensorrt")
