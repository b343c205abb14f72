"""Running what users bring: Python functions, ONNX networks, torch modules and models from a hub."""
