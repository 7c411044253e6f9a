"""Where a job writes and what it reads, from the paths and addresses that it was given."""

from pathlib import Path

from ..errors import InputError
from ..reading.addresses import Details, is_url, is_web, locate, reaching
from ..reading.files import Reading
from ..reading.folders import find_details
from .hub_store import HubStore
from .ledger import DATA
from .plan import InputFile
from .stores import LocalStore, Store


def store_at(output: str) -> Store:
    if not is_url(output := _as_path(output)):
        return LocalStore(Path(output))
    if is_web(output):
        raise InputError(f"{output} is on a web server, which cannot be written to.")
    is_repository = output.startswith("hf://") and not output.startswith("hf://buckets/")
    store = (HubStore if is_repository else Store)(output.rstrip("/"))
    store.names(DATA)  # A missing credential shows now, and not after the model has loaded.
    return store


def _as_path(name: str) -> str:
    """A `file://` address is a path, and so has a disk's lock and whole files."""
    with reaching(name):
        return locate(name)[1] if name.startswith(("file://", "local://")) else name


def input_files(inputs: list[str], reading: Reading, output: Store) -> list[InputFile]:
    """Each file once, in the order of their paths. Nothing under `output` is an input."""
    files: dict[str, Details | None] = {}
    for given in inputs:
        for name, stored in find_details(_as_path(given), reading).items():
            if stored is not None:
                files[name] = stored
            elif (path := Path(name)).is_file():
                # A file's own link is not followed: in the Hub's cache, its target has no suffix.
                files[str(path.parent.resolve() / path.name)] = None
            else:
                raise InputError(
                    f"A job must be able to read {name} again. Save it as a file first."
                )
    names = [name for name in files if not Path(name).is_relative_to(str(output))]
    if not names:
        raise InputError(f"{inputs[0]} has no table or document outside the output folder.")
    return [InputFile.at(name, files[name]) for name in sorted(names, key=Path)]
