"""A frozen pretrained network that turns images into vectors."""

import json
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
import torch
from transformers import AutoConfig, AutoModel
from transformers.models.auto.image_processing_auto import AutoImageProcessor

from byline.errors import BylineError
from byline.members.neural.encoder import portable, quietly
from byline.members.neural.precision import cpu_halves
from byline.members.neural.weights import device, from_arrays, to_arrays
from byline.members.protocol import State
from byline.runtime import progress
from byline.runtime.arrays import Floats, Ints


@dataclass(frozen=True)
class ImageEncoder:
    """Encoders with the same settings and weights are equal, so their members embed an image once."""

    checksum: int
    state: State = field(compare=False, repr=False)

    @classmethod
    def of(cls, state: State) -> Self:
        checksum = zlib.crc32(json.dumps(state.settings, sort_keys=True).encode())
        for name in sorted(state.arrays):
            checksum = zlib.crc32(state.arrays[name].tobytes(), checksum)
        return cls(checksum, state)

    @classmethod
    def fetch(cls, name: str) -> Self:
        """From the Hugging Face hub or a folder. None of its code is run, and no pickle is opened."""
        try:
            with progress.task(f"Loading {name}"), quietly():
                config = AutoConfig.from_pretrained(name, trust_remote_code=False)
                config = getattr(config, "vision_config", config)  # of an image and text model, such as CLIP
                processor = AutoImageProcessor.from_pretrained(name, backend="pil", trust_remote_code=False)
                network = AutoModel.from_pretrained(
                    name, config=config, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
                )
            size = processor.crop_size or processor.size
            settings = {
                "side": size.height or size.shortest_edge,
                "mean": processor.image_mean if processor.do_normalize else 0,
                "spread": processor.image_std if processor.do_normalize else 1,
                "config": portable(json.loads(network.config.to_json_string())),
            }
            encoder = cls.of(State("image-encoder", json.loads(json.dumps(settings)), to_arrays(network)))
            encoder.view(np.zeros((1, encoder.side, encoder.side, 3), np.uint8))
        except Exception as error:  # the hub's client, the files and the network each have their own
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise BylineError(
                f"The image encoder {name} could not be loaded: {cause}. Name a Hugging Face id or a folder "
                "with config.json, preprocessor_config.json and model.safetensors."
            ) from error
        return encoder

    @property
    def side(self) -> int:
        return self.state.settings["side"]

    @torch.inference_mode()
    def view(self, pixels: Ints) -> Floats:
        mean, spread = (
            torch.tensor(self.state.settings[name], device=device()) for name in ("mean", "spread")
        )
        images = ((torch.tensor(pixels, device=device()) / 255 - mean) / spread).permute(0, 3, 1, 2)
        # A CPU gains little from batches, and half-precision rounding would depend on their size.
        pieces = images.split(1) if device().type == "cpu" else [images]
        with torch.autocast("cpu", enabled=cpu_halves()):
            vectors = [
                _pooled(self._network(pixel_values=piece).last_hidden_state.float()) for piece in pieces
            ]
        return torch.cat(vectors).cpu().numpy()

    @cached_property
    def _network(self) -> torch.nn.Module:
        config = AutoConfig.for_model(**portable(self.state.settings["config"]))
        attention = "eager" if cpu_halves() else None  # there it outruns the fused kernel
        network = AutoModel.from_config(config, attn_implementation=attention, trust_remote_code=False)
        from_arrays(network, self.state.arrays)
        for layer in network.modules():
            if isinstance(layer, torch.nn.Linear) and cpu_halves():
                layer.bfloat16()  # or autocast would convert these for every image
        return network


def _pooled(hidden: torch.Tensor) -> torch.Tensor:
    """A convolutional network's mean over its map; a transformer's first token beside the mean of all."""
    return hidden.mean((2, 3)) if hidden.ndim == 4 else torch.cat([hidden[:, 0], hidden.mean(1)], 1)
