"""Results as tables, and the command and script that give them again."""
