"""The visitor, their link, and live refresh."""
