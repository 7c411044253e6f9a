"""Upload a folder to the Hugging Face Hub."""

import os
import re
import shlex
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from huggingface_hub import HfApi, get_token
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id

from ..errors import InputError

CARD_NAME = "README.md"
_SNIPPET_MODEL = re.compile(r"^model = .*$", re.MULTILINE)


def check_login(repo_id: str, token: str | bool | None = None) -> None:
    """Fail now, and not after hours of work, if an upload to `repo_id` cannot succeed."""
    try:
        validate_repo_id(repo_id)
    except HFValidationError as error:
        raise InputError(f"{repo_id!r} is not a Hub id, such as 'my-name/my-model'.") from error
    if not (isinstance(token, str) or get_token()):
        raise InputError("Uploading needs a Hub token. Run `hf auth login`, or set HF_TOKEN.")


def upload(
    folder: str | os.PathLike[str],
    repo_id: str,
    repo_type: str = "model",
    private: bool | None = None,
    token: str | bool | None = None,
    retry: str | None = None,
    **commit_options: Any,
) -> Any:
    """Upload `folder` in one commit. If that fails, the error ends with how to `retry`."""
    api = HfApi(token=token)
    try:
        repo_id = api.create_repo(
            repo_id, repo_type=repo_type, private=private, exist_ok=True
        ).repo_id
        if (branch := commit_options.get("revision")) and not branch.startswith("refs/"):
            api.create_branch(repo_id, branch=branch, repo_type=repo_type, exist_ok=True)
        return api.upload_folder(
            folder_path=Path(folder), repo_id=repo_id, repo_type=repo_type, **commit_options
        )
    except Exception as error:  # The client raises its HTTP library's errors as well as its own.
        command = shlex.join(["hf", "upload", repo_id, str(folder), ".", "--repo-type", repo_type])
        retry = retry or f"Everything is saved in {folder}. Retry with: {command}"
        raise OSError(f"The upload to {repo_id} failed: {_reason(error)}. {retry}") from error


def push(saveable: Any, repo_id: str, token: str | bool | None = None, **options: Any) -> Any:
    """Upload all that `saveable.save_pretrained` writes, with its card's snippet set to the id."""
    check_login(repo_id, token)
    with TemporaryDirectory() as folder:
        saveable.save_pretrained(folder)
        if (card := Path(folder, CARD_NAME)).exists():
            text = _SNIPPET_MODEL.sub(f'model = "{repo_id}"', card.read_text(encoding="utf-8"))
            card.write_text(text, encoding="utf-8")
        retry = "Nothing is lost: call push_to_hub again."
        return upload(folder, repo_id, token=token, retry=retry, **options)


def _reason(error: Exception) -> str:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in (401, 403):
        return f"the Hub refused the token ({status}). Run `hf auth login` with one that may write"
    if status == 429:
        return "the Hub asks for fewer requests (429). Wait a few minutes"
    return f"the Hub answered {status}" if status else " ".join(str(error).split()).rstrip(".")
