import pytest

from pincite.settings import Settings
from pincite.settings.budget import budget_for


@pytest.mark.parametrize(
    ("model", "settings", "seconds", "tokens"),
    [
        ("openai:m", {}, 600, 3_400),
        ("openai:m", {"openai_base_url": "http://192.168.1.9:8080/v1"}, 600, 24_000),
        ("openai:m", {"first_word_seconds": 25, "max_prompt_tokens": 9_000}, 25, 9_000),
        ("openai:m", {"openai_base_url": "https://api.example.com/v1"}, 25, 24_000),
        ("bedrock:m", {}, 25, 24_000),
    ],
)
def test_a_local_model_is_waited_for_unless_a_setting_says_otherwise(model, settings, seconds, tokens):
    budget = budget_for(Settings(**settings), model)

    assert (budget.first_word_seconds, budget.prompt_tokens) == (seconds, tokens)
