"""Finding the documents whose files have left a folder."""

import logging
import os
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from pincite.ingest.options import source_of
from pincite.library.adding import ConfirmPrune
from pincite.library.arguments import encodable
from pincite.library.input_files import InputFile
from pincite.ports.services import Services
from pincite.records.documents import all_records

_logger = logging.getLogger("pincite")


def departed(
    services: Services, folders: Sequence[Path], found: Collection[InputFile], confirm: ConfirmPrune | None
) -> list[str]:
    """The names of the documents whose files have left those folders. `found` are the files there now.

    A folder that has lost most of its files looks like an unmounted drive, so it needs `confirm`.
    """
    roots, names = {Path(encodable(folder.resolve())) for folder in folders}, {file.name for file in found}
    held: Counter[Path] = Counter()
    gone: dict[str, list[Path]] = {}
    for record in (each for each in all_records(services.catalog) if not each.deleted):
        source = source_of(services, record.name) or ""
        above = [each for each in Path(source).parents if any(map(each.is_relative_to, roots))]
        held.update(above)
        if above and record.name not in names and _is_gone(source):
            gone[record.name] = above
    lost = Counter(folder for above in gone.values() for folder in above)
    emptied = {folder for folder, count in lost.items() if count > held[folder] / 2}
    doubtful = {name for name, above in gone.items() if emptied.intersection(above)}
    if not doubtful or (confirm and confirm(sorted(doubtful))):
        return sorted(gone)
    for folder in sorted(each for each in emptied if emptied.isdisjoint(each.parents)):
        _logger.warning("Nothing was pruned from %s, which has lost most or all of its files.", folder)
    return sorted(gone.keys() - doubtful)


def _is_gone(path: str) -> bool:
    """False for a file that is only out of reach, such as one without permission."""
    try:
        os.lstat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
