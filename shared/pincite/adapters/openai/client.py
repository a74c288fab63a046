import httpx

from pincite.errors import ConfigurationError
from pincite.settings import Settings


def openai_client(settings: Settings) -> httpx.Client:
    key = settings.openai_api_key
    headers = {"Authorization": f"Bearer {key.get_secret_value()}"} if key else {}
    try:
        return httpx.Client(
            base_url=settings.openai_base_url, headers=headers, timeout=httpx.Timeout(120, connect=5)
        )
    except httpx.InvalidURL as error:
        raise ConfigurationError("PINCITE_OPENAI_BASE_URL is not a web address.") from error
