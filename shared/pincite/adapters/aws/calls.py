"""One call to AWS: retried while its fault is transient, and failing with one of our own errors."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar
from urllib.parse import urlsplit

from botocore import exceptions as errors
from botocore.eventstream import ParserError
from botocore.parsers import ResponseParserError
from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_random_exponential
from urllib3.exceptions import HTTPError

from pincite.errors import BusyError, ConfigurationError, PinciteError, UnavailableError
from pincite.settings import Settings

T = TypeVar("T")

_REQUEST_SECONDS = 8
_ATTEMPTS_IN_AN_OUTAGE = 6
_BROKEN_CONNECTION = (
    errors.ChecksumError,
    errors.ConnectionError,
    errors.FlexibleChecksumError,
    errors.HTTPClientError,
    errors.IncompleteReadError,
    HTTPError,
    ParserError,
    ResponseParserError,
)
# Lower case, because an error inside a stream is spelled `throttlingException`.
_THROTTLING = "throttl"
_OVER_A_QUOTA = {
    "limitexceededexception",
    "modelnotreadyexception",
    "provisionedthroughputexceededexception",
    "requestlimitexceeded",
    "servicequotaexceededexception",
    "slowdown",
}
_TRANSIENT = {
    "baddigest",
    "incompletebody",
    "internalerror",
    "internalexception",
    "internalfailure",
    "internalserverexception",
    "kms.dependencytimeoutexception",
    "kms.keyunavailableexception",
    "kms.kmsinternalexception",
    "modelerrorexception",
    "modelstreamerrorexception",
    "modeltimeoutexception",
    "operationaborted",
    "requestexpired",
    "requesttimeout",
    "serviceunavailableexception",
    "transactionconflictexception",
}


def request_seconds(settings: Settings) -> float:
    """How long to retry a call that a person may be waiting for."""
    return min(_REQUEST_SECONDS, settings.aws_retry_seconds)


def call(service: str, attempt: Callable[[], T], seconds: float) -> T:
    """Repeats `attempt` with jittered backoff, starting none later than `seconds` from now."""
    failures = 0

    def translated() -> T:
        try:
            return attempt()
        except (errors.ClientError, errors.BotoCoreError, *_BROKEN_CONNECTION) as error:
            raise _translate(service, error) from error

    def should_stop(state: RetryCallState) -> bool:
        nonlocal failures
        if state.outcome and not isinstance(state.outcome.exception(), BusyError):
            failures += 1
        late = (state.seconds_since_start or 0) + state.upcoming_sleep >= seconds
        return late or failures >= _ATTEMPTS_IN_AN_OUTAGE

    backoff = wait_random_exponential(multiplier=seconds / 200, max=seconds / 6)
    transient = retry_if_exception_type(UnavailableError)
    return Retrying(retry=transient, wait=backoff, stop=should_stop, reraise=True)(translated)


def call_until_done(
    service: str, attempt: Callable[[Sequence[T]], Sequence[T]], work: Sequence[T], seconds: float
) -> None:
    """For a batch that can fail in part under HTTP 200: `attempt` returns what is left to do."""

    def advance() -> None:
        nonlocal work
        if work := attempt(work):
            raise BusyError(f"{service} is busy, and took only part of a batch.")

    call(service, advance, seconds)


def batches(values: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (values[start : start + size] for start in range(0, len(values), size))


def error_code(error: errors.ClientError) -> str:
    return error.response.get("Error", {}).get("Code", "")


def is_throttling(code: str) -> bool:
    """Each service has its own code, and also passes on those of others: `KMS.ThrottlingException`."""
    return _THROTTLING in code.lower() or code.lower() in _OVER_A_QUOTA


def refusal(service: str, error: errors.ClientError) -> PinciteError:
    code = error_code(error)
    status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
    if is_throttling(code) or status == 429:
        return BusyError(f"{service} is throttling requests: try again later, or raise its quota.")
    message = error.response.get("Error", {}).get("Message") or "no reason given"
    # A signature expires when Lambda freezes a process between signing and sending.
    if code.lower() in _TRANSIENT or status >= 500 or message.startswith("Signature expired"):
        return UnavailableError(f"{service} failed for the moment ({code}).")
    return ConfigurationError(f"{service} refused {error.operation_name} ({code}): {_sentence(message)}")


def require_transient(service: str, operation: str, code: str, message: str) -> None:
    """Raises for a batch entry that failed under HTTP 200, unless it is worth sending again."""
    error = refusal(service, errors.ClientError({"Error": {"Code": code, "Message": message}}, operation))
    if not isinstance(error, UnavailableError):
        raise error


def _translate(service: str, error: Exception) -> PinciteError:
    if isinstance(error, errors.ClientError):
        return refusal(service, error)
    if isinstance(error, _BROKEN_CONNECTION):
        # A Region that lacks the service looks like this too, so the host is worth naming.
        host = urlsplit(getattr(error, "kwargs", {}).get("endpoint_url") or "").netloc
        where = f" at {host}" if host else ""
        return UnavailableError(f"{service} could not be reached{where}, or did not answer in time.")
    if isinstance(error, errors.NoRegionError):
        return ConfigurationError(f"{service} needs a Region: set AWS_REGION, or run `aws configure`.")
    if isinstance(error, errors.NoCredentialsError):
        return ConfigurationError(
            f"{service} needs AWS credentials: set AWS_PROFILE, or run `aws configure`."
        )
    return ConfigurationError(f"{service} cannot be called: {_sentence(str(error))}")


def _sentence(message: str) -> str:
    return " ".join(message.split()).rstrip(".") + "."
