"""The neural network, in plain torch: a shared encoder, and one set of scorers per task.

Tensors are flat: a batch's B sentences give N rows, one per position, with no padding. A
position is a token or an artificial root. T is the length of the longest sentence.
"""
