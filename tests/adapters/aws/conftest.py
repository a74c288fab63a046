import pytest

from tests.adapters.aws.tenant import Tenant


@pytest.fixture
def tenant(aws_home, ministack, opensearch, serverless):
    """Its model is Claude, for which the test speaks. It may ask nothing that Serverless refuses."""
    yield Tenant(aws_home, ministack, opensearch).configured(model="bedrock:us.anthropic.claude-sonnet-5-5")
    assert serverless.refused == []
