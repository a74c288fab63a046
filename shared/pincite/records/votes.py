"""Votes: one item for each user and answer or citation."""

from pincite.models.conversations import Feedback
from pincite.ports.stores import Catalog, Item
from pincite.records.conversations import user_key

_PARTITION = "feedback"


def save_vote(catalog: Catalog, vote: Feedback) -> None:
    key = f"{vote.answer_id}/{vote.citation or 0}/{user_key(vote.user)}"
    catalog.put_many([Item(_PARTITION, key, vote.model_dump(mode="json"))])


def all_votes(catalog: Catalog) -> list[Feedback]:
    return [Feedback.model_validate(item.value) for item in catalog.query(_PARTITION)]
