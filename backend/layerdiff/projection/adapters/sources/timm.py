"""timm's registry and model builder, and the helpers that other projects take from it."""

from collections.abc import Iterable
from typing import Any

import torch
from evaluator import home_of, unknown
from timm.models._pretrained import PretrainedCfg as LibraryCfg
from torch import nn


class _DefaultCfgs:
    """Only the variant that is asked for is looked at: a file may list hundreds."""

    def __init__(self, tagged: dict[str, Any]) -> None:
        self.tagged = tagged

    def get(self, name: str) -> Any:
        variant, _, wanted = name.partition(".")
        chosen, is_settled, is_pretrained = None, False, False
        for key in [key for key in self.tagged if key.partition(".")[0] == variant]:
            entry, tag = self.tagged[key], key.partition(".")[2]
            entry = entry if isinstance(entry, dict) else vars(entry)
            tagged = {**entry, "tag": tag.strip("*") or None}
            if wanted:
                chosen = tagged if tag.strip("*") == wanted else chosen
                continue
            has_weights = any(entry.get(source) for source in ("url", "file", "hf_hub_id"))
            # The default is an untagged or starred entry, else the first with weights.
            is_marked = (has_weights and not tag) or (tag.endswith("*") and not is_settled)
            if is_marked or chosen is None or (has_weights and not is_pretrained):
                chosen = tagged
            is_settled, is_pretrained = is_settled or is_marked, is_pretrained or has_weights
        return chosen


def generate_default_cfgs(cfgs: dict[str, Any]) -> _DefaultCfgs:
    return _DefaultCfgs(cfgs)


def _registered_cfg(name: str) -> Any:
    home = home_of(name.partition(".")[0], "register_model")
    return getattr(home, "default_cfgs", {}).get(name)


def get_pretrained_cfg(model_name: str, allow_unregistered: bool = True) -> Any:
    entry = _registered_cfg(model_name)
    if entry is None:
        return None
    return LibraryCfg(**{**entry, "architecture": model_name.partition(".")[0]})


def build_model_with_cfg(
    model_cls: Any, variant: str, pretrained: bool = False, model_cfg: Any = None, **options: Any
) -> Any:
    given = options.get("pretrained_cfg") or options.get("default_cfg") or variant
    if isinstance(given, str):
        given = _registered_cfg(variant if given == variant else f"{variant}.{given}") or {}
    entry = {"num_classes": 1000, "input_size": (3, 224, 224), **given}
    entry.update(options.get("pretrained_cfg_overlay") or {})
    usual = {"in_chans": entry["input_size"][0], "global_pool": entry.get("global_pool")}
    if entry["num_classes"] is not None and entry["num_classes"] >= 0:
        usual["num_classes"] = entry["num_classes"]
    if entry.get("fixed_input_size"):
        usual["img_size"] = entry["input_size"][-2:]
    if options.get("features_only") or options.get("pruned"):
        return unknown("timm's feature extractors and pruning are not followed")
    own = ("default_cfg", "feature_cfg", "features_only", "pruned", "cache_dir", "kwargs_filter")
    passed = {name: value for name, value in usual.items() if value is not None} | options
    for name in list(passed):
        is_filtered = name in (options.get("kwargs_filter") or ())
        if is_filtered or name in own or name.startswith("pretrained_"):
            del passed[name]
    model = model_cls(**passed) if model_cfg is None else model_cls(cfg=model_cfg, **passed)
    model.pretrained_cfg = model.default_cfg = entry
    return model


def load_pretrained(*arguments: Any, **options: Any) -> None:
    """Loading changes values, and no key or shape."""


def model_entrypoint(model_name: str, module_filter: Any = None) -> Any:
    name = model_name.partition(".")[0]
    home = home_of(name, "register_model")
    return (
        unknown(f"timm's {name} is not in the repository") if home is None else getattr(home, name)
    )


def create_model(model_name: str, pretrained: bool = False, **options: Any) -> Any:
    own = ("checkpoint_path", "scriptable", "exportable", "no_jit")
    passed = {key: item for key, item in options.items() if item is not None and key not in own}
    if tag := model_name.partition(".")[2]:
        passed.setdefault("pretrained_cfg", tag)
    return model_entrypoint(model_name)(pretrained=pretrained, **passed)


def to_ntuple(length: int) -> Any:
    def convert(size: Any) -> Any:
        is_several = isinstance(size, Iterable) and not isinstance(size, str)
        return tuple(size) if is_several else (size,) * length

    return convert


to_2tuple = to_ntuple(2)
to_3tuple = to_ntuple(3)


def trunc_normal_(tensor: Any, *arguments: Any, **options: Any) -> Any:
    return nn.init.trunc_normal_(tensor, *arguments, **options)


class DropPath(nn.Module):
    def __init__(self, drop_prob: float = 0.0, scale_by_keep: bool = True) -> None:
        super().__init__()
        self.drop_prob, self.scale_by_keep = drop_prob, scale_by_keep

    def forward(self, x: Any) -> Any:
        if self.drop_prob and self.training:
            kept = torch.rand_like(x.flatten(1)[:, 0]) >= self.drop_prob
            scale = 1 / (1 - self.drop_prob) if self.scale_by_keep and self.drop_prob < 1 else 1
            x = (x.transpose(0, -1) * kept * scale).transpose(0, -1)
        return x
