"""A model's files from Hugging Face, which is asked only for those that are not yet in its cache."""

from pathlib import Path

from pincite.errors import UnavailableError

_REACH_SECONDS = 4


def fetch(model: str, name: str, revision: str | None = None) -> Path:
    """Returns the file's path. A download shows its progress on a terminal."""
    from huggingface_hub.constants import HF_HUB_CACHE

    # The cache's layout is documented, and the functions that look in it take 0.15 s to import.
    kept = Path(HF_HUB_CACHE, f"models--{model.replace('/', '--')}", "snapshots", revision or "", name)
    if revision and kept.is_file():
        return kept
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(model, name, revision=revision), str):
        return Path(cached)
    try:
        # Offline, a download would retry for minutes, so a small request checks the connection first.
        get_hf_file_metadata(hf_hub_url(model, "config.json", revision=revision), timeout=_REACH_SECONDS)
        return Path(hf_hub_download(model, name, revision=revision))
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        raise UnavailableError(
            f"{model} could not be downloaded from Hugging Face ({type(error).__name__})."
        ) from error
