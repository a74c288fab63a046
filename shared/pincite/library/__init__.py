"""The verbs that the command line, the HTTP API and Python programs share, on a local home or a tenant."""
