"""Other people's models: telling an ONNX file's layout, converting weights, and fetching them."""
