"""Repairing a trained network without labels: a router, filters and refitted layers, in one ONNX file."""
