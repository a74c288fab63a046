"""Every error that Pincite raises on purpose. Each message is one plain sentence for the user.

PinciteError
├── InvalidRequestError      the call is wrong
│   └── TooLargeError
├── ForbiddenError           the caller lacks the right
├── NotFoundError
│   └── GoneError            it existed, and has been replaced or removed
├── ConflictError
├── DocumentError            this file will never work as it is
│   └── PasswordError
├── ConfigurationError       the installation is wrong
│   ├── DamagedError         a store is broken, or has lost what the records say that it holds
│   ├── EmbedderMismatchError
│   └── NewerFormatError
├── ModelError               the language model gave no usable reply
└── UnavailableError         a passing fault: try again
    └── BusyError            throttled or not ready yet: try again, and do not count the attempt
"""

REPAIR = "run `pincite doctor --repair`"


class PinciteError(Exception):
    code = "error"
    """Stable, for programs: the `code` of an HTTP problem."""


class InvalidRequestError(PinciteError):
    code = "invalid_request"


class TooLargeError(InvalidRequestError):
    code = "too_large"


class ForbiddenError(PinciteError):
    code = "forbidden"


class NotFoundError(PinciteError):
    code = "not_found"


class GoneError(NotFoundError):
    code = "gone"


class ConflictError(PinciteError):
    code = "conflict"


class DocumentError(PinciteError):
    code = "unreadable_document"


class PasswordError(DocumentError):
    code = "password_required"


class ConfigurationError(PinciteError):
    code = "misconfigured"


class DamagedError(ConfigurationError):
    code = "damaged"


class EmbedderMismatchError(ConfigurationError):
    code = "embedder_mismatch"


class NewerFormatError(ConfigurationError):
    code = "newer_format"


class ModelError(PinciteError):
    code = "model_error"


class UnavailableError(PinciteError):
    code = "unavailable"


class BusyError(UnavailableError):
    code = "busy"
    retry_after = 0.0
    """The seconds that the service asked us to wait, if it said."""
