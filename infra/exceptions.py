"""Exceptions to cdk-nag's rules. Each stands beside its resource, with its reason."""

import json
from typing import Any

from aws_cdk import Acknowledgment, Stack, Validations
from constructs import Construct


def allow(construct: Construct, rule: str, reason: str) -> None:
    Validations.of(construct).acknowledge(Acknowledgment(id=f"AwsSolutions-{rule}", reason=reason))


def allow_wildcard(role: Construct, resource: str, reason: str) -> None:
    """Allows a wildcard for that resource alone, so that any other in the role is still a finding."""
    allow(role, f"IAM5[Resource::{_as_reported(Stack.of(role).resolve(resource))}]", reason)


def _as_reported(value: Any) -> str:
    match value:
        case str():
            return value
        case {"Fn::Join": [separator, parts]}:
            return str(separator).join(map(_as_reported, parts))
        case {"Fn::GetAtt": [resource, attribute]}:
            return f"<{resource}.{attribute}>"
        case {"Ref": name}:
            return f"<{name}>"
    return json.dumps(value)
