"""Reading the original and the files within it: their facts once, then one range of pages a job."""

import math
from pathlib import Path

from pincite.errors import DocumentError
from pincite.ingest.files_to_read import files_to_read
from pincite.ingest.recipes import reader_versions
from pincite.ingest.unpacking import unpack_all
from pincite.ingest.version_state import advance
from pincite.ingest.vision_cache import VisionCache
from pincite.models.documents import DocumentOptions
from pincite.models.jobs import ChunkJob, ExtractJob, Job, VersionJob
from pincite.models.unpacking import Unpacking
from pincite.models.versions import DocumentRecord, Version
from pincite.ports.services import Services
from pincite.reading.extraction import RawPage, extract_pages, wordless_pages
from pincite.reading.file_formats import require_format
from pincite.records.finished_parts import finish_part
from pincite.records.scratch import Scratch
from pincite.records.version_files import VersionFiles

_VISION_SECONDS = 300
"""The time for OCR and layout in one job: half of what Lambda gives the step."""


def store_original(
    services: Services, job: VersionJob, name: str, path: Path, options: DocumentOptions, password: str | None
) -> list[Job]:
    """Keeps the bytes and options that intake saw, for every later step and citation."""
    files = VersionFiles(services.files, job.document_id, job.version)
    facts = total_pages = None
    if require_format(name).reader is None:  # a PDF or a picture, which is read page by page
        with services.open_pdf(path, name, password, services.settings) as pdf:
            facts = pdf.facts()
        total_pages = facts.page_count
        _check_supplied_pages(name, options, total_pages)
        Scratch(files).save_start(facts, options)
    unpacking = unpack_all(services, files, path, name, password, facts)
    if has_files := unpacking != Unpacking():
        Scratch(files).save_unpacking(unpacking)
    services.files.write(files.original, path)
    return advance(
        services,
        job,
        total_pages=total_pages,
        extract_parts=files_to_read(files, name, total_pages, unpacking)[-1].parts.stop,
        attachment_count=len(unpacking.attachments) if has_files else None,
        attachment_readers=reader_versions(each.name for each in unpacking.attachments),
        has_locked_attachment=unpacking.used_password,
    )


def extract(
    services: Services, job: ExtractJob, record: DocumentRecord, version: Version, password: str | None = None
) -> list[Job]:
    files = VersionFiles(services.files, record.id, version.number)
    to_read = files_to_read(files, record.name, version.total_pages, Scratch(files).unpacking(version))
    file = next(each for each in to_read if job.part in each.parts)
    pages = file.pages_of(job.part)
    regions = [] if file.attachment else Scratch(files).options().regions
    supplied = [each for each in regions if each.box.page_number in pages]
    limits = services.settings
    # A job that runs out of time is queued again. A password is never queued, so its job has no limit.
    vision = VisionCache(services, files, math.inf if password else _VISION_SECONDS)
    with (
        services.files.fetch(file.key) as (path, _),
        services.open_pdf(path, file.name, password, limits) as pdf,
    ):
        is_loose_picture = file.attachment and require_format(file.name).is_picture
        wordless = wordless_pages(pdf, pages) if is_loose_picture else set()
        wanted = [each for each in pages if each not in wordless]
        read = extract_pages(
            pdf, wanted, limits=limits, ocr=vision.ocr, layout=vision.layout, supplied=supplied
        )
    raw_pages = sorted([*read, *map(RawPage, wordless)], key=lambda page: page.page_number)
    Scratch(files).save_part(job.part, raw_pages)
    services.count("PagesExtracted", len(pages))
    if finish_part(services.catalog, job) == version.extract_parts:
        return [ChunkJob(document_id=record.id, version=version.number)]
    return []


def _check_supplied_pages(name: str, options: DocumentOptions, total_pages: int) -> None:
    named = [part.first_page for part in options.parts] + [r.box.page_number for r in options.regions]
    if wrong := next((str(page) for page in named if not 1 <= page <= total_pages), None):
        raise DocumentError(
            f"{name} ends at page {total_pages}, but a supplied part or region is on page {wrong}."
        )
