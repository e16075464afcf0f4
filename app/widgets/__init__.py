"""Controls, charts, the graph view and the player, which several pages use."""
