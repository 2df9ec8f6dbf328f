"""Lightning's module base, which `sources/lightning.py` summarises."""

from layerdiff.projection.adapters.adapter import Adapter, words

ADAPTER = Adapter(("lightning", "pytorch_lightning"), replaced=words("LightningModule"))
