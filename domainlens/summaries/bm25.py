"""The BM25 similarity graph of a document's sentences (Barrios et al. 2016)."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..processing.words import terms

_K1, _B = 1.2, 0.75
# A term in more than half of the sentences has a negative IDF. It takes this share of the mean.
_COMMON_TERM_SHARE = 0.25


def bm25_factors(sentences: Sequence[str]) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Two [sentences, terms] matrices whose product `queries @ matches.T` is the graph.

    Entry (i, j) of the product is the BM25 score of sentence j for sentence i as the query.
    """
    vocabulary: dict[str, int] = {}
    ids = [[vocabulary.setdefault(term, len(vocabulary)) for term in terms(s)] for s in sentences]
    lengths = np.array([len(sentence) for sentence in ids])
    rows = np.repeat(np.arange(len(ids)), lengths)
    columns = np.array([term for sentence in ids for term in sentence], np.int64)
    shape = len(ids), max(len(vocabulary), 1)
    queries = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)

    holders = np.bincount(queries.indices, minlength=shape[1])
    idf = np.log((len(ids) - holders + 0.5) / (holders + 0.5))
    idf[idf < 0] = _COMMON_TERM_SHARE * max(idf.mean(), 0)
    damping = _K1 * (1 - _B + _B * lengths / max(lengths.mean(), 1e-9))
    counts, matches = queries.data, queries.copy()
    saturation = counts * (_K1 + 1) / (counts + np.repeat(damping, np.diff(queries.indptr)))
    matches.data = idf[queries.indices] * saturation
    return queries, matches
