"""What the networks share: layers, random draws, the training loop and weight files."""
