"""The two kinds of int8, and the weights and tensors that they share.

`static` fixes every activation's range at export, which is fast and suits only ReLU networks.
`dynamic` rounds the weights of any model, and leaves the ranges for the engine to find.
"""
