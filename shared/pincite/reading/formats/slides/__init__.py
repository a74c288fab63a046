"""PowerPoint and OpenDocument presentations."""
