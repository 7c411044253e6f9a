import torch
from toys import TINY_SUMMARIZER, labelled_documents, summarized_documents
from transformers import AutoModel, AutoTokenizer

import domainlens
from domainlens.modeling.word_encoders import HubEncoder

QUICK = {"epochs": 1, "min_steps": 2, "validations": 0}


def train_summarizer(folder, encoder, preset, seed=0):
    rows = summarized_documents(8, seed)
    domainlens.train_summarizer(
        rows, folder, preset=preset, encoder=encoder, **QUICK | TINY_SUMMARIZER
    )
    return AutoModel.from_pretrained(folder).base_model.word_encoder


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
