"""How each answer was cited and supported, without its text, for the feedback report."""

from collections import Counter
from contextlib import suppress

from pincite.errors import UnavailableError
from pincite.models.answers import Answer, weakest_support
from pincite.ports.services import Services
from pincite.ports.stores import Catalog, Item

_PARTITION = "answers"
_KEPT_DAYS = 90
_MOST_COUNTED = 20_000


def tally_answer(services: Services, answer: Answer) -> None:
    value = {"citation_method": answer.citation_method, "support": weakest_support(answer.claims)}
    now = services.clock()
    # The key counts down with time, so that the newest come first.
    key = f"{2**40 - int(now):010x}/{answer.id}"
    # Losing a statistic is better than failing the answer.
    with suppress(UnavailableError):
        services.catalog.put_many([Item(_PARTITION, key, value, expires_at=now + _KEPT_DAYS * 86_400)])


def count_answers(catalog: Catalog) -> tuple[Counter[str], Counter[str]]:
    """The latest answers by citation method, and by their weakest claim's support."""
    values = [item.value for item in catalog.query(_PARTITION, limit=_MOST_COUNTED)]
    return (
        Counter(value["citation_method"] for value in values),
        Counter(value["support"] for value in values if value["support"]),
    )
