"""Prepare rows on every core, in order, with a progress bar."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from torch.utils.data import DataLoader, Dataset
from tqdm.auto import tqdm

from ..processing.batching import batches
from ..processing.tokenised import Example
from ..reading.columns import Row

# A worker is only worth starting for this many rows.
_ROWS_A_WORKER = 500
# One process reads the rows for all the workers, and cannot keep more than these busy.
_MOST_WORKERS = 8


class _Examples(Dataset):
    """Indexed by the rows themselves, so that a `DataLoader` hands them out to its workers."""

    def __init__(self, prepare: Callable[[Row], Example]) -> None:
        self.prepare = prepare

    def __getitem__(self, row: Row) -> Example:
        return self.prepare(row)


def prepared(
    rows: Iterable[Row], count: int, prepare: Callable[[Row], Example]
) -> Iterator[Example]:
    """`map(prepare, rows)`, where there are `count` rows."""
    examples: Iterator[Example] = map(prepare, rows)
    if (workers := _workers(count)) > 1:
        loader = DataLoader(
            _Examples(prepare),
            batch_sampler=batches(rows, lambda row: len(row.get("text", ""))),
            collate_fn=list,
            num_workers=workers,
            worker_init_fn=_tokenise_on_one_thread,
            multiprocessing_context="fork",
        )
        examples = chain.from_iterable(loader)
    yield from tqdm(examples, desc="Preparing", total=count, unit=" rows", delay=2)


def _workers(rows: int) -> int:
    """Only Linux forks safely. A worker that is spawned would run the caller's script again."""
    if sys.platform != "linux" or multiprocessing.current_process().daemon:
        return 1
    return min(len(os.sched_getaffinity(0)), rows // _ROWS_A_WORKER, _MOST_WORKERS)


def _tokenise_on_one_thread(worker: int) -> None:
    """A fork has none of its parent's threads, and the tokenizer would wait for them for ever."""
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
