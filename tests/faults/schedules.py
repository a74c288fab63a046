"""A seeded run of user actions in which jobs are repeated, reordered, lost, overtaken and killed."""

import random
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache

from pincite import Pincite
from pincite.errors import BusyError, ConflictError, DamagedError, NotFoundError
from pincite.ingest.steps import run_job
from pincite.ingest.sweep import sweep
from pincite.models.jobs import IntakeJob
from tests.support.embedders import with_hashing_embedders
from tests.support.pdfs import text_pdf

NAMES = ["a.pdf", "folder/a.pdf"]
PLACES, GROUPS = ["a.pdf", "folder/"], ["hr", "board"]
PAGE_COUNTS = {"amber": 3, "basalt": 1, "cobalt": 4}
CONTENTS = {
    stone: text_pdf(
        *(f"The {stone} slab number {word} is polished." for word in ("one", "two", "six", "ten")[:pages])
    )
    for stone, pages in PAGE_COUNTS.items()
} | {"broken": b"%PDF-1.7 and nothing more"}
PRODUCTS = ["ONE", "SIX", "TEN"]
DAY = 86_400
_WRITES = {"write", "delete", "put_many", "swap", "delete_many", "add_to_set", "add", "send"}


class Killed(BaseException):
    pass


class Disturbed:
    """An adapter that lets the schedule step in before and after each write."""

    def __init__(self, adapter, step_in, writes=_WRITES):
        self._adapter, self._step_in, self._writes = adapter, step_in, writes

    def __getattr__(self, name):
        method = getattr(self._adapter, name)

        def write(*arguments):
            self._step_in()
            result = method(*arguments)
            self._step_in()
            return result

        return write if name in self._writes else method


@dataclass(eq=False)
class Delivery:
    job: object
    started: bool = False


class UnorderedQueue:
    def __init__(self):
        self.deliveries = []

    def send(self, jobs):
        self.deliveries += map(Delivery, jobs)

    def is_idle(self):
        return not self.deliveries


class Register:
    """The values that one setting may have. A write that is killed or overlapped may be the last or not."""

    def __init__(self):
        self._settled, self._writing = {None}, []

    @property
    def possible(self):
        return self._settled.union(*self._writing)

    def may_be(self, value):
        for values in (self._settled, *self._writing):
            values.add(value)

    @contextmanager
    def writing(self, value):
        self.may_be(value)
        self._writing.append(set().union({value}, *self._writing))
        try:
            yield
            self._settled = set(self._writing[-1])
        finally:
            self._writing.pop()


class Schedule:
    def __init__(self, services, seed):
        self.random, self.now, self.queue = random.Random(seed), time.time(), UnorderedQueue()
        self.plain = replace(with_hashing_embedders(services, cross_pages=False), clock=lambda: self.now)
        self.services = replace(
            self.plain,
            uploads=Disturbed(services.uploads, self._step_in, {"swap"}),
            files=Disturbed(services.files, self._step_in),
            whole_catalog=Disturbed(services.catalog, self._step_in),
            queue=Disturbed(self.queue, self._step_in),
            index=cache(lambda name: Disturbed(services.index(name), self._step_in)),
        )
        self.library, self.reader = Pincite(services=self.services), Pincite(services=self.plain)
        self.uploaded, self.listed, self.removed = {}, {}, set()
        self.rules = {place: Register() for place in PLACES}
        self.metadata = {name: defaultdict(Register) for name in NAMES}
        self._disturbing, self._depth, self._written = True, 0, False
        self._pace = self.random.choice([20, 50, 100])

    def run(self, steps):
        for _ in range(steps):
            self._act()
            self._check_if_written()
        self._disturbing = False
        self._end()
        assert self.queue.is_idle()
        self._check()
        for document in self.reader.list():
            for key, register in self.metadata[document.name].items():
                assert document.metadata.get(key) in register.possible, "a change of metadata was lost"

    def _end(self):
        for _ in range(4):
            self._calm_down(31 * DAY)

    def _calm_down(self, seconds=1):
        while self.queue.deliveries:
            self._work()
        self.now += seconds
        self._sweep()

    def _actions(self):
        actions = {self._work: self._pace, self._upload: 4, self._list: 2, self._delete: 1, self._remove: 1}
        return actions | {
            self._set_products: 1,
            self._set_rule: 3,
            self._set_metadata: 3,
            self._reprocess: 1,
            self._wait_and_sweep: 2,
            self._lose_a_job: 0.5,
        }

    def _act(self):
        actions = self._actions()
        with suppress(Killed):
            self.random.choices(list(actions), list(actions.values()))[0]()

    def _check_if_written(self):
        if self._written:
            self._written = False
            self._check()

    def _step_in(self):
        self._written = True
        if not self._disturbing:
            return
        chance = self.random.random()
        if chance < 0.025:
            raise Killed
        if chance < 0.075 and self._depth == 0:
            # Everything else goes on while this writer is held up.
            self._depth += 1
            for _ in range(self.random.choice([1, 2, 4, 12])):
                self._act()
            self._check()
            self._depth -= 1

    def _work(self):
        if not self.queue.deliveries:
            return
        delivery = self.random.choice(self.queue.deliveries)
        delivery.started = True
        began = self.now
        try:
            self._run(delivery.job)
        except BusyError:
            pass
        except Killed:
            # Only a local job can outlast the purge's grace time, and there no twin can acknowledge it.
            if self.now - began >= self.plain.settings.purge_grace_seconds:
                self.queue.deliveries.append(Delivery(delivery.job, started=True))
            raise
        else:
            repeated = self._disturbing and self.random.random() < 0.15
            if not repeated and delivery in self.queue.deliveries:
                self.queue.deliveries.remove(delivery)

    def _run(self, job):
        self.services.queue.send(run_job(self.services, job))

    def _lose_a_job(self):
        if waiting := [delivery for delivery in self.queue.deliveries if not delivery.started]:
            self.queue.deliveries.remove(self.random.choice(waiting))

    def _upload(self, name=None):
        name, stone = name or self.random.choice(NAMES), self.random.choices(list(CONTENTS), [4, 4, 2, 1])[0]
        self.uploaded[name] = stone
        self.removed.discard(name)
        self.library.upload(name, CONTENTS[stone])

    def _list(self):
        name, product = self.random.choice(NAMES), self.random.choice(PRODUCTS)
        # Bytes that are new each time: an unchanged list would rightly not undo one set by hand.
        self.listed[name] = product
        self.library.upload(
            f"{name}.products.csv", f"name,pages,id\n{product},1,{self.random.getrandbits(40)}\n".encode()
        )

    def _set_products(self):
        name = self.random.choice(NAMES)
        # A call that is killed or overtaken may or may not be the last word.
        self.listed.pop(name, None)
        with suppress(NotFoundError, ConflictError, BusyError):
            self.library.products.set(name, [{"name": self.random.choice(PRODUCTS), "pages": "1"}])
        self.listed.pop(name, None)

    def _set_rule(self):
        place, group = self.random.choice(PLACES), self.random.choice([*GROUPS, None])
        with self.rules[place].writing(group):
            self.library.update_access({place: group and [group]})

    def _set_metadata(self):
        name, key, value = self.random.choice(NAMES), self.random.choice("xyz"), self.random.randrange(1000)
        with suppress(NotFoundError, ConflictError), self.metadata[name][key].writing(value):
            self.library.update(name, metadata={key: value})

    def _delete(self):
        name = self.random.choice(NAMES)
        self.uploaded.pop(name, None)
        self.plain.uploads.delete([name])
        self.queue.send([IntakeJob(name=name)])

    def _remove(self):
        name = self.random.choice(NAMES)
        if any(document.name == name for document in self.reader.list()):
            self.uploaded.pop(name, None)
            self.listed.pop(name, None)
            try:
                self._forget_metadata(name)
                self.library.remove(name)
            finally:
                self._forget_metadata(name)
            if name not in self.uploaded:
                self.removed.add(name)

    def _forget_metadata(self, name):
        for register in self.metadata[name].values():
            register.may_be(None)

    def _reprocess(self):
        with suppress(NotFoundError, ConflictError):
            self.library.reprocess(self.random.choice(NAMES))

    def _wait_and_sweep(self):
        self.now += self.random.choice([1, 1000, 1000, DAY / 24])
        self._sweep()

    def _sweep(self):
        assert not sweep(self.services).failures

    def _check(self):
        self._check_search()
        listed = {document.name for document in self.reader.list()}
        for group in GROUPS:
            caller = self.reader.seen_by(["readers", group])
            seen = {document.name for document in caller.list()}
            with suppress(DamagedError):
                seen |= {source.filename for source in caller.search("polished slab", 100)}
            for name, place in zip(NAMES, PLACES, strict=True):
                opens = {each in (None, group) for each in self.rules[place].possible}
                assert name not in listed or (name in seen) in opens, "the last rule was not obeyed"

    def _check_search(self):
        by_document = defaultdict(list)
        for source in self.reader.search("polished slab", 100):
            by_document[source.filename].append(source)
        assert not self.removed & set(by_document), "a removed document was found"
        for name, sources in by_document.items():
            (version,) = {source.version for source in sources}
            (stone,) = {source.content.split()[1] for source in sources}
            assert sorted(source.page_number for source in sources) == [*range(1, PAGE_COUNTS[stone] + 1)]
            assert all(stone in page.text for page in self.reader.pages(name, version))
        assert set(by_document) == {d.name for d in self.reader.list() if d.status == "ready"}
