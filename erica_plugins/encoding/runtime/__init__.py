"""Faster ways to run a transformer's layers: ONNX Runtime, int8 and bf16."""
