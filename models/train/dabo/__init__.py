"""DABO's curve diffusion model and DA-PFN, and the curves that they learn from."""
