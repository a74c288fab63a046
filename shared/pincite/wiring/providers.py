"""Who provides which models. A model is named by its provider, and then `:ID` if that has several.

Each adapter is imported when it is first asked for, since most need an extra or are slow to load.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from pincite.errors import ConfigurationError, InvalidRequestError
from pincite.ports.models import Embedder, LanguageModel, Reranker
from pincite.settings import Settings


@dataclass(frozen=True)
class Provider:
    argument: str
    """What error messages call the part after the colon, such as "ID". Empty if there is none."""
    embedder: Callable[[str, Settings], Embedder]
    language_model: Callable[[str, Settings], LanguageModel] | None = None
    runs_in_lambda: bool = False


def _wordllama(_: str, settings: Settings) -> Embedder:
    from pincite.adapters.local_models.wordllama_embedder import WordLlamaEmbedder

    return WordLlamaEmbedder()


def _onnx(folder: str, settings: Settings) -> Embedder:
    from pincite.adapters.local_models.onnx_embedder import OnnxEmbedder

    return OnnxEmbedder(folder or None)


def _openai_embedder(model: str, settings: Settings) -> Embedder:
    from pincite.adapters.openai.embedder import OpenAiEmbedder

    return OpenAiEmbedder(model, settings)


def _openai_model(model: str, settings: Settings) -> LanguageModel:
    from pincite.adapters.openai.language_model import OpenAiModel

    return OpenAiModel(model, settings)


def _bedrock_embedder(model: str, settings: Settings) -> Embedder:
    with needs_aws(f"bedrock:{model}"):
        from pincite.adapters.aws.bedrock_embedder import BedrockEmbedder

    return BedrockEmbedder(model, settings)


def _bedrock_model(model: str, settings: Settings) -> LanguageModel:
    with needs_aws(f"bedrock:{model}"):
        from pincite.adapters.aws.bedrock_model import BedrockModel

    return BedrockModel(model, settings)


PROVIDERS = {
    "wordllama": Provider("", _wordllama),
    "minilm": Provider("", _onnx),
    "onnx": Provider("FOLDER", _onnx),
    "openai": Provider("NAME", _openai_embedder, _openai_model),
    "bedrock": Provider("ID", _bedrock_embedder, _bedrock_model, runs_in_lambda=True),
}


@dataclass(frozen=True)
class Models:
    """Makes the models of one home, by name."""

    settings: Settings
    in_lambda: bool = False

    def embedder(self, name: str) -> Embedder:
        provider, argument = self._provider(name)
        if provider is None:
            raise ConfigurationError(f"There is no embedder called {name}: use {_spellings(PROVIDERS)}.")
        return provider.embedder(argument, self.settings)

    def language_model(self, name: str) -> LanguageModel:
        provider, argument = self._provider(name)
        if provider is None or provider.language_model is None:
            writing = {prefix: each for prefix, each in PROVIDERS.items() if each.language_model}
            raise InvalidRequestError(f"{name} is not a model: use extractive, {_spellings(writing)}.")
        return provider.language_model(argument, self.settings)

    def reranker(self) -> Reranker | None:
        if not self.settings.rerank_model:
            return None
        with needs_aws("Reranking"):
            from pincite.adapters.aws.bedrock_reranker import BedrockReranker

        return BedrockReranker(self.settings.rerank_model, self.settings)

    def cross_encoder(self) -> Reranker | None:
        if self.settings.cross_encoder == "off":
            return None
        from pincite.adapters.local_models.cross_encoder import CrossEncoder

        return CrossEncoder(self.settings.cross_encoder)

    def _provider(self, name: str) -> tuple[Provider | None, str]:
        prefix, _, argument = name.partition(":")
        provider = PROVIDERS.get(prefix)
        if provider and bool(argument) != bool(provider.argument):
            provider = None
        if self.in_lambda and not (provider and provider.runs_in_lambda):
            usable = {prefix: each for prefix, each in PROVIDERS.items() if each.runs_in_lambda}
            raise ConfigurationError(f"On AWS a model is named {_spellings(usable)}, which {name} is not.")
        return provider, argument


@contextmanager
def needs_aws(what: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ConfigurationError(
            f"{what} needs the aws extra: pip install '.[aws]' in Pincite's folder."
        ) from error


def _spellings(providers: Mapping[str, Provider]) -> str:
    *others, last = (f"{prefix}:{each.argument}".rstrip(":") for prefix, each in providers.items())
    return f"{', '.join(others)} or {last}" if others else last
