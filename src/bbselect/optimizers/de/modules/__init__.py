"""The compiled modules of modDE (Vermetten et al., 2023). `generation.py` puts them together.

They follow the library, also where it departs from the papers that it implements. Each file lists
its departures.
"""
