"""The one place where the embedded home is put together."""

from pincite.adapters.embedded.catalog import SqliteCatalog
from pincite.adapters.embedded.files import FolderFiles
from pincite.adapters.embedded.home import CATALOG, FILES, INDEXES, QUEUE, UPLOADS, Home
from pincite.adapters.embedded.queue import SqliteQueue
from pincite.adapters.embedded.workers import Workers
from pincite.adapters.paged_files import open_pages
from pincite.adapters.readers.inner_pictures import draw_picture
from pincite.adapters.readers.whole_files import read_file
from pincite.adapters.unpacking import unpack
from pincite.errors import ConfigurationError
from pincite.models.access import Viewer
from pincite.ports.index import Index
from pincite.ports.memo import Memo, once
from pincite.ports.services import Services
from pincite.settings import Settings
from pincite.wiring.providers import Models
from pincite.wiring.vision import local_layout, local_ocr


def local_services(settings: Settings, viewer: Viewer) -> Services:
    home = settings.home.expanduser().absolute()
    settings = settings.model_copy(update={"home": home})
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ConfigurationError(f"The data folder {home} cannot be made: {error.strerror}.") from error

    @Memo
    def index(embedder_name: str) -> Index:
        from pincite.adapters.embedded.index import LocalIndex

        return LocalIndex(home / INDEXES, embedder_name)

    models = Models(settings)
    return Services(
        viewer=viewer,
        settings=settings,
        uploads=FolderFiles(home / UPLOADS),
        files=FolderFiles(home / FILES),
        whole_catalog=SqliteCatalog(home / CATALOG),
        queue=SqliteQueue(home / QUEUE),
        open_pdf=open_pages,
        read_file=read_file,
        draw_picture=draw_picture,
        unpack=unpack,
        default_embedder="wordllama",
        embedder=Memo(models.embedder),
        index=index,
        language_model=Memo(models.language_model),
        reranker=models.reranker(),
        cross_encoder=once(models.cross_encoder),
        ocr=local_ocr(settings),
        layout=local_layout(settings),
    )


def local_home(services: Services) -> Home:
    return Home(services.settings.home)


def local_workers(services: Services) -> Workers:
    return Workers(services, program="pincite.wiring.worker")
