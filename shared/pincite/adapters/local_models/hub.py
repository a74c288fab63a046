"""A model's files from Hugging Face, which is asked only for those that are not yet in its cache."""

from pathlib import Path

from pincite.errors import UnavailableError

_REACH_SECONDS = 4


def fetch(model: str, name: str, revision: str | None = None) -> Path:
    """A terminal shows the download's progress."""
    from huggingface_hub.constants import HF_HUB_CACHE

    # The cache's layout is documented, and the functions that look in it take 0.15 s to import.
    kept = Path(HF_HUB_CACHE, f"models--{model.replace('/', '--')}", "snapshots", revision or "", name)
    if revision and kept.is_file():
        return kept
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(model, name, revision=revision), str):
        return Path(cached)
    try:
        # A download tries again for minutes, so a small request finds out first whether the hub is there.
        get_hf_file_metadata(hf_hub_url(model, "config.json", revision=revision), timeout=_REACH_SECONDS)
        return Path(hf_hub_download(model, name, revision=revision))
    except Exception as error:  # its HTTP client's errors come through as they are
        raise UnavailableError(
            f"{model} could not be downloaded from Hugging Face ({type(error).__name__})."
        ) from error
