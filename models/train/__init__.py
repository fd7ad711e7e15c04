"""The offline trainer of the networks in share/weights: see share/doc/training.md."""
