"""Inference profiles: how a model's name in a setting or a request becomes the one that Bedrock takes."""

from pincite.errors import InvalidRequestError

_GEOGRAPHIES = ("us", "us-gov", "eu", "au", "apac", "jp", "ca", "global")
_BY_REGION = {"us-east": "us", "us-west": "us", "eu-": "eu", "ap-southeast-2": "au", "ap-southeast-4": "au"}


def with_profile(name: str, region: str) -> str:
    """Claude runs only through an inference profile. This adds the Region's own, never `global.`."""
    if not name.startswith("bedrock:anthropic."):
        return name
    for start, geography in _BY_REGION.items():
        if region.startswith(start):
            return name.replace("bedrock:", f"bedrock:{geography}.", 1)
    anywhere = name.replace("bedrock:", "bedrock:global.", 1)
    raise InvalidRequestError(f'{region} has no default inference profile: name one, such as "{anywhere}".')


def without_profile(model_id: str) -> str:
    geography, _, rest = model_id.partition(".")
    return rest if geography in _GEOGRAPHIES else model_id
