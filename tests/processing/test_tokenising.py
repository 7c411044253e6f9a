import pytest
from tokenizers.pre_tokenizers import Whitespace
from transformers import AutoTokenizer

import domainlens
from domainlens.processing.processing_base import SentenceProcessor

DROPPED = "\u0301"


@pytest.mark.parametrize("count", [0, 1, 2, 100, 201])
@pytest.mark.parametrize("is_cached", [True, False])
def test_each_sentence_gets_the_ids_that_it_would_get_alone(count, is_cached):
    tokenizer = AutoTokenizer.from_pretrained(domainlens.checkpoint("detnet-fast"))
    if not is_cached:
        tokenizer.backend_tokenizer.pre_tokenizer = Whitespace()
    sentences = [f"Café{at}'s {DROPPED} owner." if at % 3 else DROPPED for at in range(count)]
    expected = [
        tokenizer.encode(sentence, add_special_tokens=False) or [tokenizer.unk_token_id]
        for sentence in sentences
    ]
    assert SentenceProcessor(tokenizer).token_ids(sentences) == expected
