"""A job's workers as Ray tasks."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from .models import environment
from .worker import ShardWorker

_ON_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
_QUIET: dict[str, Any] = {"log_to_driver": False, "logging_level": "ERROR"}
_MEMORY = 3 * 2**29
_ATTEMPTS = 3


def run_on_ray(worker: ShardWorker, workers: int) -> None:
    """A worker that is killed, or whose node is lost, starts again at its unfinished shards."""
    import ray

    # Ray's own retries never end for a task that it kills for memory.
    task = ray.remote(num_cpus=1, memory=_MEMORY, max_retries=0)(_label_share)
    shared = ray.put(worker)
    running = {task.remote(shared, rank, workers): (rank, 1) for rank in range(workers)}
    while running:
        [ended], _ = ray.wait(list(running))
        rank, attempt = running.pop(ended)
        try:
            ray.get(ended)
        except ray.exceptions.RayTaskError:
            worker.save_error(rank, traceback.format_exc())
        except ray.exceptions.RayError:
            if attempt < _ATTEMPTS:
                running[task.remote(shared, rank, workers)] = (rank, attempt + 1)


def _label_share(worker: ShardWorker, rank: int, workers: int) -> None:
    worker.label_share(rank, workers)


@contextmanager
def ray_instance(workers: int) -> Iterator[None]:
    """The cluster at `RAY_ADDRESS`, or else a private instance that talks to nothing outside."""
    is_private = not os.environ.get("RAY_ADDRESS")
    # Ray tells of a killed worker on standard output, which is for the counts.
    with environment(_ON_LOOPBACK if is_private else {}), redirect_stdout(sys.stderr):
        import ray  # It reads those variables as it is imported.

        if ray.is_initialized():
            yield
            return
        if is_private:
            # With a TPU in sight, Ray would ask Google's metadata server about it.
            sizes: dict[str, Any] = {"num_cpus": workers, "resources": {"TPU": 0}}
            with _no_api_server():
                ray.init("local", include_dashboard=False, **sizes, **_QUIET)
        else:
            ray.init(**_QUIET)
        try:
            yield
        finally:
            ray.shutdown()


@contextmanager
def _no_api_server() -> Iterator[None]:
    """Even with the dashboard and statistics off, Ray starts this process, which then asks the
    metadata addresses of three clouds which one it is in (`UsageStatsHead.run`).

    No option prevents that, so this reaches into Ray, and setup.py pins its minor version.
    """
    from ray._private.node import Node

    start = Node.start_api_server
    Node.start_api_server = lambda *_, **__: None  # type: ignore[method-assign]
    try:
        yield
    finally:
        Node.start_api_server = start  # type: ignore[method-assign]
