"""The local home: folders, SQLite and a pool of processes."""
