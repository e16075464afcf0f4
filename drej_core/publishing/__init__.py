"""The static site of `drej publish`. Its own scripts and styles are in app/static_site/."""
