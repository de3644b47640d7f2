"""The network trainer: compiled for the CPU, PyTorch for the GPU."""
