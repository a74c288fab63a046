"""The tools with which a model reads the documents in a scope: in an answer, and through MCP."""
