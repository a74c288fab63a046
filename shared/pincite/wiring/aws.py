"""The AWS home. No adapter makes a client, or needs its settings, until it is used."""

from functools import partial

from aws_lambda_powertools import Metrics
from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit

from pincite.adapters.aws.bedrock_profiles import with_profile
from pincite.adapters.aws.clients import session
from pincite.adapters.aws.dynamodb_catalog import DynamoDbCatalog
from pincite.adapters.aws.s3_files import S3Files
from pincite.adapters.aws.s3_presigner import S3Presigner
from pincite.adapters.aws.sqs_queue import SqsQueue
from pincite.adapters.aws.textract import TextractLayout, TextractOcr
from pincite.adapters.paged_files import open_pages
from pincite.adapters.readers.inner_pictures import draw_picture
from pincite.adapters.readers.whole_files import read_file
from pincite.adapters.unpacking import unpack
from pincite.errors import ConfigurationError, InvalidRequestError
from pincite.models.access import Viewer
from pincite.ports.index import Index
from pincite.ports.memo import Memo
from pincite.ports.models import LanguageModel
from pincite.ports.services import Services
from pincite.settings import Settings
from pincite.settings.chat import EXTRACTIVE
from pincite.wiring.providers import Models

DEFAULT_EMBEDDER = "bedrock:amazon.titan-embed-text-v2:0@1024"


def aws_services(settings: Settings, viewer: Viewer) -> Services:
    if settings.ocr == "rapidocr":
        raise ConfigurationError("RapidOCR is too large for Lambda: set PINCITE_OCR to textract or off.")
    if settings.layout not in ("geometry", "textract"):
        raise ConfigurationError(
            "Layout models are too large for Lambda: set PINCITE_LAYOUT to geometry or textract."
        )
    models = Models(settings, in_lambda=True)
    return Services(
        viewer=viewer,
        settings=settings,
        uploads=S3Files(settings, "uploads_bucket", settings.uploads_prefix),
        files=S3Files(settings, "files_bucket"),
        whole_catalog=DynamoDbCatalog(settings),
        queue=SqsQueue(settings),
        open_pdf=open_pages,
        read_file=read_file,
        draw_picture=draw_picture,
        unpack=unpack,
        default_embedder=DEFAULT_EMBEDDER,
        embedder=Memo(models.embedder),
        index=Memo(partial(_index, settings)),
        language_model=Memo(partial(_language_model, models)),
        reranker=models.reranker(),
        ocr=None if settings.ocr == "off" else TextractOcr(settings),
        layout=TextractLayout(settings) if settings.layout == "textract" else None,
        presigner=S3Presigner(settings),
        count=_count,
    )


def _language_model(models: Models, name: str) -> LanguageModel:
    """A request may name a model as the tenants file does, without its profile."""
    settings = models.settings
    name = with_profile(name, settings.bedrock_region or session().region_name or "")
    if settings.granted_models is not None and name not in settings.granted_models:
        choices = ", ".join([EXTRACTIVE, *settings.granted_models])
        raise InvalidRequestError(
            f"This tenant may not call {name}: use one of {choices}, or add it to `other_models`."
        )
    return models.language_model(name)


def _index(settings: Settings, embedder_name: str) -> Index:
    # Imported here, because opensearch-py slows the start of functions that never search.
    from pincite.adapters.aws.opensearch import OpenSearchIndex

    return OpenSearchIndex(settings, embedder_name)


def _count(metric: str, amount: float) -> None:
    """Logs the metric at once: the API serves many threads, and has no moment at which to flush."""
    shared = Metrics()
    metrics = EphemeralMetrics(namespace=shared.namespace or "Pincite", service=shared.service)
    metrics.set_default_dimensions(**shared.default_dimensions)
    metrics.add_metric(metric, MetricUnit.Count, amount)
    metrics.flush_metrics()
