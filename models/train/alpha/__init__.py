"""The base PFN and the α-PFN, and the functions that they learn from."""
