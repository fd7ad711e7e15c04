"""Measures a corpus of real learning curves by training thousands of small networks at once.

A task is a data set, model, optimizer, schedule, metric and random search space. Tasks that share a
padded shape and an optimizer form a group, trained as one batch with a network per configuration.
"""
