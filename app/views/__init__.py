"""A folder for each page: its script, and the parts that only it uses."""
