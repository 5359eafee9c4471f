"""Latency and memory of a bundle, on this machine or on an Android phone."""
