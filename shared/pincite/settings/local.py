from pathlib import Path

from pydantic import BaseModel, Field, SecretStr


class LocalSettings(BaseModel):
    home: Path = Field(Path("~/.pincite"), description="The local data folder.")
    workers: int | None = Field(None, ge=1, description="Ingest processes. Default: one a core, up to 8.")
    client_id: str | None = Field(None, description="The Cognito app client that `--url` signs in as.")
    client_secret: SecretStr | None = Field(None, description="Its secret.")
    openai_base_url: str = Field(
        "http://127.0.0.1:11434/v1",
        description="The endpoint of `openai:` models, with any query that it needs, such as Azure's "
        "`?api-version=`. The default is Ollama's.",
    )
    openai_api_key: SecretStr | None = Field(None, description="Its key, if it needs one.")
    openai_reasoning_effort: str | None = Field(
        None,
        description="How long its model thinks, in the server's own words: `none`, `low`, `medium` or "
        "`high` on most. Default: not sent, since a model that does not reason may refuse it. "
        "One that refuses tools while it reasons is sent `none` with them.",
    )
    mcp_seconds: float = Field(
        55, gt=0, description="How long an MCP search, answer or check may take. Many hosts cancel at 60."
    )
