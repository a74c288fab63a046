"""Signed, short-lived permissions in a URL, which stand in for S3's presigned addresses."""

import hashlib
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal

from itsdangerous import BadData, URLSafeSerializer

from pincite.errors import ForbiddenError

Transfer = Literal["upload", "download"]


class Tickets:
    """The key lives in memory, so a restart ends every ticket."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._signer = URLSafeSerializer(
            secrets.token_bytes(32), signer_kwargs={"digest_method": hashlib.sha256}
        )

    def issue(self, purpose: Transfer, subject: Any, expires_in: int) -> str:
        return self._signer.dumps([self._clock() + expires_in, subject], salt=purpose)

    def redeem(self, purpose: Transfer, ticket: str) -> Any:
        with suppress(BadData):
            expires_at, subject = self._signer.loads(ticket, salt=purpose)
            if self._clock() < expires_at:
                return subject
        raise ForbiddenError(f"This {purpose} link has expired or is not ours: ask for a new one.")
