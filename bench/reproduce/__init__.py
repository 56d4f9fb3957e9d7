"""Compares regwire's results with Wang et al. 2018. Run as `python -m bench.reproduce`."""
