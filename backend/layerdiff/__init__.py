"""Read and review PyTorch models as graphs, from source, without running them."""
