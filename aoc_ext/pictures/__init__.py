"""Drawing. Each module returns the contents of a file, and is imported only when its picture is asked for."""
