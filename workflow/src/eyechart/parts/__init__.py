"""Parts that users bring: Python functions and ONNX networks."""
