"""What opening a file does to a project. The window and the commands share it."""
