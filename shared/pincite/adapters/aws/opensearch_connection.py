"""Signed requests to one OpenSearch index, with faults as our own errors."""

import logging
from functools import cached_property
from typing import Any

from opensearchpy import OpenSearch, Urllib3AWSV4SignerAuth, exceptions

from pincite.adapters.aws.clients import required, session
from pincite.errors import BusyError, ConfigurationError, PinciteError, UnavailableError
from pincite.settings import Settings

_POOL_SIZE = 32

# The client logs the bodies of failed requests, which hold questions and documents' text.
for _name in ("opensearch", "opensearchpy.trace"):
    logging.getLogger(_name).setLevel(logging.CRITICAL)


class MissingIndexError(UnavailableError):
    pass


class RefusedError(ConfigurationError):
    """OpenSearch's `reason` may quote the request, so it is kept out of the message."""

    def __init__(self, kind: str, reason: str) -> None:
        super().__init__(f"OpenSearch refused a request ({kind}).")
        self.reason = reason


class Connection:
    def __init__(self, settings: Settings, index: str) -> None:
        self._settings, self._index = settings, index

    def send(self, method: str, path: str, body: Any = None) -> Any:
        """Tries once. `path` is relative to the index, since a tenant's role may reach nothing else."""
        headers = {"content-type": "application/x-ndjson"} if path == "/_bulk" else None
        try:
            return self._client.transport.perform_request(
                method, f"/{self._index}{path}", body=body, headers=headers
            )
        except (exceptions.ConnectionError, exceptions.SerializationError) as error:
            raise UnavailableError("OpenSearch could not be reached, or did not answer in time.") from error
        except exceptions.TransportError as error:
            raise fault(int(error.status_code), str(error.error), str(error.info)) from None

    @cached_property
    def _client(self) -> OpenSearch:
        settings, signer = self._settings, None
        endpoint = required(settings, "opensearch_endpoint")
        if settings.opensearch_service != "none":
            credentials, region = session().get_credentials(), session().region_name
            if not (credentials and region):
                raise ConfigurationError("OpenSearch cannot be called without AWS credentials and a Region.")
            signer = Urllib3AWSV4SignerAuth(credentials, region, settings.opensearch_service)
        return OpenSearch(
            endpoint if "://" in endpoint else f"https://{endpoint}",
            **({"http_auth": signer} if signer else {}),
            timeout=settings.opensearch_timeout,
            max_retries=0,
            pool_maxsize=_POOL_SIZE,
        )


def fault(status: int, kind: str, reason: str) -> PinciteError:
    """Our error for a failed request, or for a failed item of a bulk request."""
    # The status decides, since Serverless does not promise OpenSearch's names for errors.
    if status == 404:
        return MissingIndexError("The OpenSearch index does not exist yet.")
    if status == 429:
        return BusyError("OpenSearch is throttling requests: try again later, or raise its capacity.")
    if status in (401, 403):
        # This is retried, since a new collection or policy denies access for its first minutes.
        return UnavailableError(
            "OpenSearch denied access: check the role's permissions and the collection's data access and "
            "network policies, which take a few minutes to apply."
        )
    if status >= 500 or status == 408:
        return UnavailableError(f"OpenSearch failed for the moment (HTTP {status}).")
    return RefusedError(kind if kind.isidentifier() else f"HTTP {status}", reason)
