"""Programs for maintainers. They import torch, so they stay outside the package."""
