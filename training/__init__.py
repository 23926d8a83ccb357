"""Draws training charts, trains the two networks and exports them to ONNX."""
