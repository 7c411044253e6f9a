"""DetNet's Table 5: each domain's top words in the validation set, by Eqs. 18 and 17."""

import numpy as np
import torch
from detnet_setup import corpora
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from domainlens.processing.words import terms, word_spans

from paper_tools.experiment import experiment_parser, print_table

WORDS = 15


def top(scores, domains):
    """`scores` maps each word to its score in every domain."""
    return {
        domain: ", ".join(sorted(scores, key=lambda word: -scores[word][column])[:WORDS])
        for column, domain in enumerate(domains)
    }


@torch.no_grad()
def detnet_words(detect, rows):
    best = {}
    for row in rows:
        output = detect.model(**detect.processor([row]).to(detect.device))
        weighted = output.word_scores * output.word_salience[:, None]  # Eq. 18
        words = [one[a:b].casefold() for one in row["sentences"] for a, b in word_spans(one)]
        for word, scores in zip(words, weighted.cpu().numpy(), strict=True):
            best[word] = np.maximum(best.get(word, scores), scores)
    return top(best, detect.model.config.domains)


corpus = corpora(experiment_parser(__doc__).parse_args())["en"]
rows, lda = corpus.documents("validation"), corpus.baseline("L-LDA")
seen = {word for row in rows for word in terms(row["text"])} & lda.vocabulary.keys()
words = sorted(seen - ENGLISH_STOP_WORDS)
columns = {
    "DetNet*": detnet_words(corpus.pipeline("DetNet*", corpus.seeds[0]), rows),
    "L-LDA, Eq. 17": top(dict(zip(words, lda.word_scores(words), strict=True)), lda.domains),
    # The paper's list is of frequent words, which is what Eq. 17 gives before it is normalised.
    "L-LDA, counts": top({word: lda.counts[lda.vocabulary[word]] for word in words}, lda.domains),
}
table = [[domain, *(one[domain] for one in columns.values())] for domain in columns["DetNet*"]]
print_table("Table 5: top words", ["domain", *columns], table)
