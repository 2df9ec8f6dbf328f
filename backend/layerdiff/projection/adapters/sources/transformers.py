"""transformers' model base, and for projects that depend on the library, its config base."""

import dataclasses
import re
from typing import Any, ClassVar

import torch
from evaluator import assume, unknown
from torch import nn
from torch.summary import Placed


class PreTrainedModel(Placed):
    base_model_prefix = ""
    _tied_weights_keys: Any = None

    def __init__(self, config: Any, *inputs: Any, **options: Any) -> None:
        super().__init__()
        self.config = config
        for choice, usual in (("attn", "sdpa"), ("experts", "eager")):
            if getattr(config, f"_{choice}_implementation", "") is None:
                is_supported = choice != "attn" or getattr(self, "_supports_sdpa", False)
                chosen = usual if is_supported else "eager"
                setattr(config, f"_{choice}_implementation_internal", chosen)

    @classmethod
    def _from_config(cls, config: Any, **options: Any) -> Any:
        for name in ("dtype", "torch_dtype", "use_flash_attention_2", "experts_implementation"):
            options.pop(name, None)
        if "attn_implementation" in options:
            config._attn_implementation = options.pop("attn_implementation")
        return cls(config, **options)

    @property
    def base_model(self) -> Any:
        return getattr(self, self.base_model_prefix, self)

    def get_input_embeddings(self) -> Any:
        name = getattr(self, "_input_embed_layer", "embed_tokens")
        for owner in (self, getattr(self, "embeddings", None), getattr(self, "model", None)):
            if getattr(owner, name, None) is not None:
                return getattr(owner, name)
        if self.base_model is self:
            return unknown("where this model keeps its input embeddings is not known")
        return self.base_model.get_input_embeddings()

    def get_output_embeddings(self) -> Any:
        if hasattr(self, "lm_head"):
            return unknown("whether lm_head is tied depends on the version of transformers")
        return None

    def post_init(self) -> None:
        self.init_weights()

    def init_weights(self) -> None:
        assume("Initialising a transformers model's weights changes no key or shape.")
        self.tie_weights()

    def tie_weights(self, *arguments: Any, **options: Any) -> None:
        declared = self._tied_weights_keys
        if isinstance(declared, dict) or dataclasses.is_dataclass(self.config):
            if getattr(self.config, "tie_word_embeddings", False):
                for target, source in (declared or {}).items():
                    _tie_matching(self, target, source)
            return
        # Before version 5, the two embeddings were tied unless the config said otherwise.
        if getattr(self.config, "tie_word_embeddings", True):
            if (head := self.get_output_embeddings()) is not None:
                assume("The version of transformers is 4, as this model's way of tying suggests.")
                _tie(head, "weight", self.get_input_embeddings().weight)
        for module in self.modules():
            if hasattr(module, "_tie_weights"):
                module._tie_weights()


def _tie_matching(model: Any, target: str, source: str) -> None:
    """Each side is a key, or a pattern for the start of several."""
    if all(re.fullmatch(r"[\w.]*(weight|bias)", side) for side in (target, source)):
        targets, sources = [target], [source]
    else:
        weights = [
            *model.named_parameters(remove_duplicate=False),
            *model.named_buffers(remove_duplicate=False),
        ]
        targets, sources = (
            sorted(key for key, _ in weights if re.match(side, key)) for side in (target, source)
        )
    if not (targets and sources) or len(targets) % len(sources):
        unknown(f"the weights {target} cannot be tied to {source}")
        return
    for place, key in enumerate(targets):
        owner, _, name = key.rpartition(".")
        _tie(model.get_submodule(owner), name, model.get_parameter(sources[place % len(sources)]))


def _tie(owner: Any, name: str, weight: Any) -> None:
    setattr(owner, name, weight)
    if getattr(owner, "bias", None) is not None and hasattr(owner, "weight"):
        if owner.bias.shape[0] != owner.weight.shape[0]:
            owner.bias.data = torch.zeros(owner.weight.shape[0])


class GenerationMixin:
    pass


class GradientCheckpointingLayer(nn.Module):
    gradient_checkpointing = False


class PreTrainedConfig:
    """Serves subclasses that call `super().__init__`, and those that only declare fields."""

    attribute_map: ClassVar[dict[str, str]] = {}
    model_type = ""
    is_encoder_decoder = is_decoder = add_cross_attention = False
    output_attentions = output_hidden_states = False
    return_dict = use_return_dict = True
    chunk_size_feed_forward = 0
    pad_token_id = bos_token_id = eos_token_id = problem_type = id2label = None
    _attn_implementation_internal = _experts_implementation = None

    def __init__(self, **options: Any) -> None:
        declared = {name: options.pop(name) for name in list(options) if hasattr(type(self), name)}
        for name, value in declared.items():
            setattr(self, name, value)
        self.__post_init__(**options)

    def __post_init__(self, **options: Any) -> None:
        self.num_labels = options.pop("num_labels", len(self.id2label or "01"))
        self._attn_implementation = options.pop("attn_implementation", None)
        if getattr(self, "rope_parameters", {}) is None:
            self.rope_parameters = {
                "rope_type": "default",
                "rope_theta": options.get("rope_theta", 1e4),
            }
        for name, value in options.items():
            setattr(self, name, value)

    @property
    def _attn_implementation(self) -> Any:
        return self._attn_implementation_internal

    @_attn_implementation.setter
    def _attn_implementation(self, value: Any) -> None:
        self._attn_implementation_internal = value

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(self.attribute_map.get(name, name), value)

    def __getattribute__(self, name: str) -> Any:
        return super().__getattribute__(type(self).attribute_map.get(name, name))

    def to_dict(self) -> Any:
        return unknown(
            "which entries a config's to_dict has depends on the version of transformers"
        )


PretrainedConfig = PreTrainedConfig
