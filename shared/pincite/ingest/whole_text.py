"""A version's text, once every range of its pages has been extracted."""

from pincite.chunking.chunker import with_headings
from pincite.errors import DocumentError
from pincite.ingest.files_to_read import FileToRead, files_to_read
from pincite.ingest.pictures import read_with_pictures
from pincite.ingest.vision_cache import VisionCache
from pincite.models.pages import DocumentText
from pincite.models.unpacking import Unpacking
from pincite.models.versions import Version
from pincite.ports.services import Services
from pincite.reading.assembly import assemble
from pincite.reading.attachments import ReadFile, as_one_document
from pincite.reading.file_formats import require_format
from pincite.reading.text_files import too_much_text
from pincite.reading.warnings import not_read
from pincite.records.scratch import Scratch
from pincite.records.version_files import VersionFiles

_VISION_SECONDS = 300
"""The time for OCR: a third of what Lambda gives the step, which still has to cut the text."""


def whole_text(services: Services, files: VersionFiles, name: str, version: Version) -> DocumentText:
    unpacking, limit = Scratch(files).unpacking(version), services.settings.max_document_characters
    read, length, warnings = list[ReadFile](), 0, list(unpacking.warnings)
    vision = VisionCache(services, files, _VISION_SECONDS)
    for file in files_to_read(files, name, version.total_pages, unpacking):
        try:
            text = _text_of(services, files, file, unpacking, vision)
        except DocumentError as error:
            if not file.attachment:
                raise
            warnings.append(not_read(file.attachment.noun, file.attachment.name, error))
            continue
        if (own_length := sum(len(page.text) for page in text.pages)) <= limit - length:
            length += own_length
            read.append(ReadFile(text._replace(map=with_headings(text.map, text.pages)), file.attachment))
        elif file.attachment and require_format(name).kind != "zip":
            reason = f"It passes the limit of {limit:,} characters in all."
            warnings.append(not_read(file.attachment.noun, file.attachment.name, reason))
        else:
            raise DocumentError(too_much_text(name, limit))
    document = as_one_document(read) if len(read) > 1 else read[0].text
    return document._replace(warnings=warnings + document.warnings)


def _text_of(
    services: Services, files: VersionFiles, file: FileToRead, unpacking: Unpacking, vision: VisionCache
) -> DocumentText:
    file_format, scratch = require_format(file.name), Scratch(files)
    if file_format.reader:
        with services.files.fetch(file.key) as (path, _):
            return read_with_pictures(services, files, path, file.name, vision)
    facts = (file.attachment and file.attachment.facts) or scratch.facts()
    parts = () if file.attachment else scratch.options().parts
    document = assemble(facts, scratch.pages(file.parts), parts=parts, unpacked=unpacking.names)
    document.map.kind = file_format.kind
    return document
