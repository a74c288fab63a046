from collections import Counter
from functools import partial

import pytest

from pincite.adapters.aws.sqs_queue import SqsQueue
from pincite.adapters.embedded.queue import SqliteQueue
from pincite.models.jobs import ChunkJob, EmbedJob, ExtractJob, IntakeJob, LinkJob, PublishJob
from tests.services.sqs import receive

VERSION = {"document_id": "d", "version": 1}
ONE_OF_EACH = [
    IntakeJob(name='Menü "東京" \uffff\x7f😀.pdf'),
    ExtractJob(**VERSION, part=0),
    ChunkJob(**VERSION),
    EmbedJob(**VERSION, part=0, embedder="wordllama", chunk_count=3),
    PublishJob(**VERSION),
    LinkJob(document_id="d"),
]


@pytest.fixture(params=["sqlite", pytest.param("sqs", marks=pytest.mark.slow)])
def ends(request, tmp_path):
    """The queue, and a function that takes each waiting job with a way to acknowledge it."""
    if request.param == "sqlite":
        queue = SqliteQueue(tmp_path / "queue.sqlite")
        return queue, lambda: [(c.job, partial(queue.acknowledge, c)) for c in iter(queue.claim, None)]
    settings, ministack = map(request.getfixturevalue, ("aws_stores", "ministack"))
    return SqsQueue(settings), lambda: [delivery[1:] for delivery in receive(ministack, settings)]


def test_every_job_of_a_long_mixed_list_arrives_as_it_was_sent(ends):
    queue, take = ends
    jobs = ONE_OF_EACH + [ExtractJob(**VERSION, part=part) for part in range(1, 35)]

    queue.send(jobs)

    assert Counter(job for job, _ in take()) == Counter(jobs)


@pytest.mark.parametrize("job", ONE_OF_EACH, ids=lambda job: job.step)
def test_it_is_idle_only_when_no_job_waits_or_runs(ends, job):
    queue, take = ends
    queue.send([])
    assert queue.is_idle()

    queue.send([job])
    assert not queue.is_idle()
    ((_, acknowledge),) = take()
    assert not queue.is_idle()
    acknowledge()
    assert queue.is_idle()


def test_a_job_sent_again_while_it_runs_is_delivered_again(ends):
    queue, take = ends
    queue.send([IntakeJob(name="a.pdf")])
    ((job, acknowledge),) = take()

    queue.send([job])
    acknowledge()

    assert [job for job, _ in take()] == [job]
