"""From settings to adapters."""
