"""One file for each model. `models/catalogue.py` lists them."""
