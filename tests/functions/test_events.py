import json

import pytest

from functions.events import handler as function
from pincite.adapters.aws.dynamodb_items import address, content
from pincite.models.versions import RECORDS_PARTITION
from pincite.ports.stores import Item
from tests.functions.conftest import CONTEXT
from tests.services.stand_in import AwsError, StandIn, json_reply


class Bus(StandIn):
    """`errors` are the codes with which its next entries fail, under HTTP 200."""

    def reset(self):
        super().reset()
        self.events, self.errors = [], []

    def answer(self, request):
        entries = request.json["Entries"]
        if request.operation != "PutEvents" or len(entries) > 10:
            raise AwsError("ValidationException")
        outcomes = [self._put(entry) for entry in entries]
        failed = sum("ErrorCode" in outcome for outcome in outcomes)
        return json_reply({"FailedEntryCount": failed, "Entries": outcomes})

    def _put(self, entry):
        if code := self.errors.pop() if self.errors else None:
            return {"ErrorCode": code, "ErrorMessage": "Not now."}
        detail = json.loads(entry["Detail"])
        self.events.append((entry["DetailType"].removeprefix("document."), detail["name"], detail["version"]))
        return {"EventId": str(len(self.events))}


@pytest.fixture
def bus(monkeypatch):
    with Bus() as bus:
        monkeypatch.setenv("AWS_ENDPOINT_URL_EVENTBRIDGE", bus.url)
        monkeypatch.setenv("TENANT_ID", "acme")
        function._bus.cache_clear()
        yield bus


@pytest.fixture
def deliver(library, monkeypatch):
    """Hands the function the library's changes so far, as the table's stream would hold them."""
    catalog, changes = library.services.catalog, []
    swap = catalog.swap

    def recorded_swap(item: Item):
        before, stored = catalog.get(item.partition, item.key), swap(item)
        if stored and item.partition == RECORDS_PARTITION:
            images = {"OldImage": before, "NewImage": item}
            change = {name: content(image, 1) for name, image in images.items() if image}
            changes.append({"dynamodb": change | {"Keys": address(item.partition, item.key)}})
        return stored

    monkeypatch.setattr(catalog, "swap", recorded_swap)
    return lambda *earlier: function.handler({"Records": [*earlier, *changes]}, CONTEXT)


def test_each_outcome_is_told_once_and_no_other_change(library, write, deliver, bus):
    for text in ("The fee is 30.", "The fee is 30.", " ", "The fee is 45."):
        library.add(write("a.txt", text), replace=True)
    library.reprocess("a.txt")
    library.remove("a.txt")
    library.sweep(now=True)
    library.add(write("b.pdf", "This is no PDF."))
    library.remove("b.pdf")

    deliver()

    assert bus.events == [
        ("ready", "a.txt", 1),
        ("failed", "a.txt", 2),
        ("ready", "a.txt", 3),
        ("ready", "a.txt", 4),
        ("removed", "a.txt", 4),
        ("failed", "b.pdf", 1),
        ("removed", "b.pdf", 1),
    ]


def test_entries_that_fail_under_http_200_are_sent_again_alone(library, write, deliver, bus):
    names = [library.add(write(f"{number}.txt", "Text."))[0].name for number in range(12)]
    bus.errors = ["InternalFailure", None, "ThrottlingException"]

    deliver()

    assert sorted(bus.events) == [("ready", name, 1) for name in sorted(names)]


def test_a_refusal_fails_the_batch_so_that_lambda_brings_it_again(library, write, deliver, bus):
    library.add(write("a.txt", "Text."))
    bus.errors = ["NotAuthorizedForSourceException"]
    with pytest.raises(RuntimeError):
        deliver()

    deliver()

    assert bus.events == [("ready", "a.txt", 1)]


def test_a_record_that_cannot_be_read_holds_up_no_later_event(library, write, deliver, bus):
    library.add(write("a.txt", "Text."))

    deliver({"dynamodb": {"Keys": address(RECORDS_PARTITION, "edited"), "NewImage": {"value": {"S": "{"}}}})

    assert bus.events == [("ready", "a.txt", 1)]
