"""Makes the networks that `vision` ships. Needs PyTorch; the referee itself never does."""
