"""Schedules in which, besides, one store keeps being damaged or put back to an earlier time."""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256

from pincite.errors import BusyError, DamagedError, NotFoundError
from pincite.ingest.damage import with_broken_files
from pincite.ingest.repair import repair
from pincite.ingest.steps import give_up
from pincite.models.documents import document_id
from pincite.records import version_files, version_tables
from pincite.records.documents import all_records
from pincite.records.indexed import missing_from_index
from pincite.records.products import lists
from pincite.search.readiness import readiness_of
from pincite.search.scope import Scope
from tests.faults.schedules import CONTENTS, NAMES, PAGE_COUNTS, Schedule

DAMAGES = ["catalog", "index", "files", "uploads"]
_STONES = {sha256(content).hexdigest(): stone for stone, content in CONTENTS.items()}
_PARTITIONS = [
    "documents",
    "tenant",
    "catalogues",
    "progress",
    *(f"products#{document_id(n)}" for n in NAMES),
]
_EMBEDDER = "hash@16"


class Replaceable:
    """Uploads that can give way to an empty folder or bucket."""

    def __init__(self, files):
        self._files, self._replacements = files, 0

    def __getattr__(self, name):
        return getattr(self._files, name)

    def identity(self):
        return f"{self._files.identity()}/{self._replacements}"

    def replace(self):
        self._files.delete([info.key for info in self._files.list("")])
        self._replacements += 1


class DamagingSchedule(Schedule):
    def __init__(self, services, seed, damage, *, is_local):
        super().__init__(replace(services, uploads=Replaceable(services.uploads)), seed)
        self._damage, self._is_local = damage, is_local
        self._snapshots, self._attempts = [], Counter()
        self._orphans = set()
        """Names whose upload was lost, and that have not been uploaded or removed since."""

    def run(self, steps):
        # So that there is something to lose.
        self._disturbing = False
        self._upload()
        self._calm_down()
        self._snapshot()
        self._disturbing = True
        for step in range(steps):
            self._harm() if step == steps // 2 else self._act()
            self._check_if_written()
        super().run(0)

    def _actions(self):
        return super()._actions() | {
            self._harm: self._pace / 12,
            self._snapshot: self._pace / 12,
            self._repair: 1,
        }

    def _harm(self):
        # Nobody is in the middle of a write: the tenant is down for it.
        if self._depth:
            return
        self._written = True
        getattr(self, f"_harm_{self._damage}")()

    def _snapshot(self):
        if self._damage == "catalog":
            self._snapshots.append([item for each in _PARTITIONS for item in self.plain.catalog.query(each)])

    def _harm_catalog(self):
        catalog = self.plain.catalog
        for partition in _PARTITIONS:
            catalog.delete_many(partition, [item.key for item in catalog.query(partition)])
        at = self.random.randrange(len(self._snapshots))
        del self._snapshots[at + 1 :]
        catalog.put_many(item for item in self._snapshots[at] if item.partition != "progress")
        for item in (item for item in self._snapshots[at] if item.partition == "progress"):
            for member in item.value["members"]:
                catalog.add_to_set(item.partition, item.key, member)
        self.removed.clear()
        # Its processes start afresh.
        for cached in (
            *(version_files._cached_map, version_files._cached_block, lists._cache_for),
            *(version_tables._cached_list, version_tables._cached_block, version_tables._built_whole),
        ):
            cached.cache_clear()

    def _harm_index(self):
        for record in all_records(self.plain.catalog):
            for version in filter(None, (record.live, record.pending)):
                if self.random.random() < 0.7:
                    self.plain.index(_EMBEDDER).delete(record.id, version.number, self.random.choice([1, 4]))

    def _harm_files(self):
        files = self.plain.files
        keys = sorted(info.key for info in files.list(""))
        for key in self.random.sample(keys, min(len(keys), self.random.choice([1, 3, 100]))):
            if self._is_local and self.random.random() < 0.5:
                content = files.read(key)
                files.write(key, content[: self.random.randrange(len(content) or 1)])
            else:
                files.delete([key])

    def _harm_uploads(self):
        kept = {d.name for d in self.reader.list() if d.status == "ready" and d.name in self.uploaded}
        self.plain.uploads.replace()
        self.listed.clear()
        self._orphans.update(NAMES)
        self._disturbing = False
        self._calm_down()
        self._disturbing = True
        assert kept <= {document.name for document in self.reader.list()}, "a loss passed for a deletion"

    def _upload(self):
        self._orphans.discard(name := self.random.choice(NAMES))
        super()._upload(name)

    def _delete(self):
        if self._damage != "uploads":
            super()._delete()

    def _repair(self):
        """It may be killed. An upload whose deletion the catalog has not heard of is put back too."""
        unheard = {document.name for document in self.reader.list()} - set(self.uploaded)
        self._orphans |= unheard
        self.removed -= unheard
        self._depth += 1
        try:
            return repair(self.services, is_local=self._is_local)
        finally:
            self._depth -= 1

    def _run(self, job):
        """As a queue does, it gives up on a job that keeps failing."""
        try:
            super()._run(job)
        except Exception:
            self._attempts[job] += 1
            if self._attempts[job] < 8:
                raise BusyError from None
            del self._attempts[job]
            give_up(self.services, job, "it kept failing")

    def _set_products(self):
        with suppress(DamagedError):
            super()._set_products()

    def _end(self):
        """What the manual says to do: let the sweep catch up, repair, and remove what cannot be rebuilt."""
        super()._end()
        impossible = self._repair().impossible
        super()._end()
        records = [record for record in all_records(self.plain.catalog) if not record.deleted]
        still = with_broken_files(self.plain, records, read=self._is_local)
        for record in still + missing_from_index(self.plain, _EMBEDDER, records):
            impossible.setdefault(record.name, "Its newest upload is no PDF.")
        for name in impossible:
            assert name in self._orphans or self.uploaded[name] == "broken"
            self.reader.remove(name)
            self.uploaded.pop(name, None)
        documents = {document.name: document for document in self.reader.list()}
        for name in self._orphans:
            self.listed.pop(name, None)
            self.uploaded.pop(name, None)
            if name in documents:
                self.uploaded[name] = _STONES[sha256(self.plain.uploads.read(name)).hexdigest()]
        super()._end()
        assert {check.ok for check in self.reader.diagnose()} == {True}

    def _check_search(self):
        """What is found is the text of its version's file, and what is not found is owned up to."""
        ready = {document.name: document for document in self.reader.list() if document.status == "ready"}
        found = defaultdict(list)
        with suppress(DamagedError):
            for source in self.reader.search("polished slab", 100):
                found[source.filename].append(source)
        assert not self.removed & set(found), "a removed document was found"
        assert set(found) <= set(ready)
        for name, document in ready.items():
            stone = _STONES[document.sha256]
            assert {(s.version, s.content.split()[1]) for s in found[name]} <= {(document.version, stone)}
            with suppress(DamagedError, NotFoundError):
                assert all(stone in page.text for page in self.reader.pages(name))
        if short := {name for name, d in ready.items() if len(found[name]) < PAGE_COUNTS[_STONES[d.sha256]]}:
            assert short <= {record.name for record in readiness_of(Scope(self.plain), whole=True).unindexed}
