"""What the pages share: state, controls, charts and the graph view."""
