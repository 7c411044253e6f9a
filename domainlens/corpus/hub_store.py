"""An output folder in a repository on the Hub, where writes are commits, which are rationed."""

import random
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi
from huggingface_hub.errors import HfHubHTTPError

from ..reading.addresses import reaching
from .stores import Store

# The Hub limits a repository's commits in an hour, so all workers together keep to this pace.
_SECONDS_A_COMMIT = 45
# The Hub advises commits of no more files than this.
_MOST_FILES = 100
# What a commit is told when another worker's got in first.
_CONFLICTS = (HTTPStatus.CONFLICT, HTTPStatus.PRECONDITION_FAILED)
_PAUSES = (1, 2, 5, 10, 20, 40, 80)


class HubStore(Store):
    """A worker gathers its shards and their records, and commits them together."""

    def __init__(self, address: str) -> None:
        super().__init__(address)
        self._waiting: dict[str, Path] = {}
        self._scratch: Path | None = None
        self._interval = self._committed = 0.0

    @contextmanager
    def held(self) -> Iterator[None]:
        """A dataset that does not exist yet is made, as a private one."""
        kind, *repository = self.address.removeprefix("hf://").split("/")[:3]
        with self._at("", "written") as (filesystem, _):
            name = "/".join(repository)
            if kind == "datasets" and "@" not in name and not filesystem.exists(f"{kind}/{name}"):
                HfApi().create_repo(name, repo_type="dataset", private=True, exist_ok=True)
                filesystem.invalidate_cache()
        yield

    @contextmanager
    def shared_by(self, workers: int) -> Iterator[None]:
        self._interval, self._committed = _SECONDS_A_COMMIT * workers, time.monotonic()
        with TemporaryDirectory(prefix="domainlens-") as scratch:
            self._scratch = Path(scratch)
            try:
                yield
                self._commit_waiting()
            finally:
                self._scratch, self._waiting = None, {}

    def checkpoint(self) -> None:
        is_due = time.monotonic() - self._committed >= self._interval
        if is_due or len(self._waiting) >= _MOST_FILES:
            self._commit_waiting()

    def remove(self, names: list[str]) -> None:
        self._commit(dict.fromkeys(names))

    def _send(self, file: Path, name: str) -> None:
        if self._scratch is None:
            self._commit({name: file})
        else:
            self._waiting[name] = file.rename(self._scratch / uuid4().hex)

    def _commit_waiting(self) -> None:
        self._commit(self._waiting)
        for file in self._waiting.values():
            file.unlink()
        self._waiting, self._committed = {}, time.monotonic()

    def _commit(self, files: Mapping[str, Path | None]) -> None:
        """`None` in place of a file deletes it."""
        if not files:
            return
        with self._at("", "written") as (filesystem, root):
            place = filesystem.resolve_path(root.rstrip("/"))
        paths = {f"{place.path_in_repo}/{name}".lstrip("/"): one for name, one in files.items()}
        with reaching(self.address, "written"):
            for pause in (*_PAUSES, None):
                operations = [
                    CommitOperationAdd(path, file) if file else CommitOperationDelete(path)
                    for path, file in paths.items()
                ]
                try:
                    HfApi().create_commit(
                        place.repo_id,
                        operations,
                        commit_message="Label with domainlens",
                        repo_type=place.repo_type,
                        revision=place.revision,
                    )
                    return
                except HfHubHTTPError as error:
                    if pause is None or error.response.status_code not in _CONFLICTS:
                        raise
                    time.sleep(pause * random.uniform(0.5, 1.5))
