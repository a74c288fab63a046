"""A real llama-server from conda-forge, with two small models from Hugging Face, of which one can see."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from tests.services.opensearch import installation as opensearch_installation
from tests.services.processes import free_port, running, wait_until_up

BUILD = "9222"
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SEEING_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
TOOLS_TEMPLATE = Path(__file__).with_name("tools_template.jinja")
"""Neither model's own template has a place for tools."""
_NOT_INSTALLED = "No llama-server and model: run `python -m tests.services.llama`, which needs micromamba."


def installation():
    return opensearch_installation().with_name(f"llama-{BUILD}")


def why_unavailable(*, sight=False):
    return (
        None if (installation() / ("seeing/complete" if sight else "complete")).exists() else _NOT_INSTALLED
    )


def install():
    from huggingface_hub import hf_hub_download

    from tests.services.gguf_files import write_projector, write_text_model

    def files_of(model):
        return lambda name: Path(hf_hub_download(model, name))

    prefix = installation()
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        if why_unavailable():
            shutil.rmtree(prefix, ignore_errors=True)
            conda = ["micromamba", "create", "-qy", "--override-channels", "-c", "conda-forge", "-p", prefix]
            subprocess.run([*conda, f"llama.cpp={BUILD}=cpu*"], check=True, stdout=sys.stderr)
            write_text_model(files_of(MODEL), prefix / "model.gguf")
            (prefix / "complete").touch()
        if why_unavailable(sight=True):
            (prefix / "seeing").mkdir(exist_ok=True)
            write_text_model(files_of(SEEING_MODEL), prefix / "seeing/model.gguf")
            write_projector(files_of(SEEING_MODEL), prefix / "seeing/projector.gguf")
            (prefix / "seeing/complete").touch()


@contextmanager
def llama_server(*options, sight=False):
    """Yields its OpenAI-compatible address."""
    prefix, port = installation(), free_port()
    seeing = ["--model", prefix / "seeing/model.gguf", "--mmproj", prefix / "seeing/projector.gguf"]
    model = seeing if sight else ["--model", prefix / "model.gguf"]
    command = [prefix / "bin/llama-server", *model, "--offline", "--no-webui", *options]
    command += ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", "4096", "--parallel", "1"]
    # One thread: several spin for each other on a busy machine.
    command += ["--threads", "1", "--temp", "0"]
    command += ["--cache-type-k", "q8_0", "--cache-type-v", "q8_0"]  # twice as fast after a long prompt
    with tempfile.TemporaryDirectory(prefix="pincite-llama-") as folder:
        log = Path(folder, "output.log")
        # This build reads a picture three times as fast through BLAS.
        environment = {"PATH": os.defpath, "HOME": folder, "MTMD_BACKEND_DEVICE": "BLAS"}
        with running(command, log, env=environment) as process:
            wait_until_up(f"http://127.0.0.1:{port}/health", process, log)
            yield f"http://127.0.0.1:{port}/v1"


if __name__ == "__main__":
    install()
