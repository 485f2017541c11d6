"""The neural network, in plain torch: a shared encoder, and one set of scorers per task.

`inputs` turns sentences into indices, `model` scores them, and `prediction` decodes the scores into
trees. In training, `targets` turns gold trees into indices, and `losses` compares the two.

Tensors are flat: a batch has one *row* per *position*, with no padding. A position is a token or an
artificial root. Shapes are written with these letters:

    B   sentences in the batch
    N   rows: the positions of all the sentences, end to end
    T   positions in the longest sentence
    L   rows that have a lexical label
    M   nodes that get a span and properties
"""
