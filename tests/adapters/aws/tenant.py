"""A tenant on the AWS adapters whose queues are worked here, by the rules that its functions follow."""

import time
from collections import Counter
from dataclasses import replace

import httpx

from pincite import Pincite
from pincite.errors import BusyError, UnavailableError
from pincite.ingest.steps import give_up, run_job
from pincite.models.access import ADMINISTRATOR
from pincite.wiring.aws import aws_services
from tests.services.sqs import receive


class Tenant:
    def __init__(self, services, ministack, opensearch):
        self.services, self.library = services, Pincite(services=services)
        self.retried = Counter()
        """How often each step ended in BusyError."""
        self._ministack, self._opensearch = ministack, opensearch
        self._deliveries, self._attempts = [], Counter()

    def configured(self, **settings):
        services = aws_services(self.services.settings.model_copy(update=settings), ADMINISTRATOR)
        return Tenant(services, self._ministack, self._opensearch)

    def add(self, name, content):
        self.library.upload(name, content)
        self.work()
        return self.library.show(name)

    def work(self, *, until=lambda job: False, copies=1):
        """Runs jobs until none is left, or until the next is one that `until` picks."""
        while deliveries := self._deliveries or receive(self._ministack, self.services.settings):
            self._deliveries = deliveries
            _, job, acknowledge = deliveries[0]
            if until(job):
                return job
            delivery = deliveries.pop(0)
            finished = [self._run(job) for _ in range(copies)]
            if all(finished):
                acknowledge()
            else:
                deliveries += [*receive(self._ministack, self.services.settings), delivery]
                time.sleep(0.1)
        return None

    def sweep_after_retention(self):
        later = replace(self.services, clock=lambda: time.time() + 40 * 86_400)
        Pincite(services=later).sweep()
        self.work()

    def indexed(self):
        """How many chunks the real server holds, shown by the proxy yet or not."""
        indexes = f"{self._opensearch.url}/{self.services.settings.opensearch_index_prefix}-*"
        httpx.post(f"{indexes}/_refresh", trust_env=False, timeout=60).raise_for_status()
        return httpx.get(f"{indexes}/_count", trust_env=False, timeout=60).json()["count"]

    def _run(self, job):
        try:
            self.services.queue.send(run_job(self.services, job))
        except BusyError:
            self.retried[job.step] += 1
            return False
        except UnavailableError as error:
            self._attempts[job] += 1
            if self._attempts[job] < self.services.settings.max_attempts:
                return False
            give_up(self.services, job, str(error))
        return True
