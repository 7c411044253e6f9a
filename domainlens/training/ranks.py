"""Let ranks wait for each other for as long as preparing a corpus takes."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from accelerate import PartialState
from torch import distributed

# It can be this long because a wait also ends, with an error, as soon as another rank dies.
_PATIENCE = timedelta(days=7)


@contextmanager
def first_rank_first() -> Iterator[None]:
    """Run a block on each machine's first rank, then on the others, and leave it all together.

    Accelerate's `main_process_first` waits in NCCL, which gives up after ten minutes.
    """
    if not distributed.is_initialized():
        yield
        return
    group = distributed.new_group(backend="gloo", timeout=_PATIENCE)
    is_first = PartialState().is_local_main_process
    if not is_first:
        distributed.barrier(group)
    yield
    if is_first:
        distributed.barrier(group)
    distributed.barrier(group)
    distributed.destroy_process_group(group)
