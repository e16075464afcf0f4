"""Data that ships with the app. Installed as `drej_assets`."""
