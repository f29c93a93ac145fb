"""A pretrained text encoder with a classifier on top: where it comes from, what it reads, how it is saved."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from tokenizers import Tokenizer

from byline.errors import BylineError
from byline.members.neural.precision import cpu_halves
from byline.members.neural.weights import device, from_arrays, to_arrays
from byline.runtime import progress
from byline.text import characters

WINDOW = 128  # tokens; attention costs the square of it
_WRITTEN_OUT = str.maketrans(
    {characters.LINK: "http", characters.MENTION: "@user", characters.HASHTAG: "#", characters.REPOST: "RT"}
)


class Encoder(torch.nn.Module):
    """Scores windows of tokens: a linear layer on the mean of the encoder's last states."""

    def __init__(self, body: Any, tokenizer: Tokenizer, classes: int) -> None:
        super().__init__()
        self.body = body
        self.head = torch.nn.Linear(body.config.hidden_size, classes)
        self.tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.enable_truncation(WINDOW - 1)  # one place is always left for padding
        tokenizer.encode_special_tokens = True  # a post that spells out [SEP] is only text

    @classmethod
    def pretrained(cls, name: str, classes: int) -> Self:
        """From a hub id or a folder. No code that comes with it is run."""
        try:
            if (name.startswith(".") or Path(name).is_absolute()) and not Path(name).is_dir():
                raise ValueError("there is no such folder")
            with progress.task(f"Loading {name}"), quietly():
                body = transformers.AutoModel.from_pretrained(
                    name, dtype=torch.float32, trust_remote_code=False
                )
                tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            if set(tokenizer.get_vocab()) <= set(tokenizer.all_special_tokens):
                raise ValueError("it has no tokenizer files")
            encoder = cls(body, tokenizer.backend_tokenizer, classes).to(device())
            with torch.no_grad():
                encoder(encoder.windows(["a trial"])[0], WINDOW)
        except Exception as error:  # the hub, the file formats and each architecture raise their own kinds
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise BylineError(
                f"The encoder {name!r} cannot be used: {cause}. Give `encoder=` the hub id or the folder of a "
                "BERT-like model (a hub id needs the network once), or train without one: `use=` stack"
            ) from error
        return encoder

    def windows(self, texts: Sequence[str]) -> list[list[list[int]]]:
        """The windows of each normalised post. A long post has several, so that none of it is lost."""
        encodings = self.tokenizer.encode_batch([text.translate(_WRITTEN_OUT) for text in texts])
        return [[window.ids for window in (first, *first.overflowing)] for first in encodings]

    def forward(self, windows: Sequence[list[int]], width: int) -> torch.Tensor:
        place, padding = self.head.weight.device, self.body.config.pad_token_id or 0
        ids = torch.tensor([window + [padding] * (width - len(window)) for window in windows], device=place)
        sizes = torch.tensor([[len(window)] for window in windows], device=place)
        mask = torch.arange(width, device=place) < sizes
        states = self.body(input_ids=ids, attention_mask=mask.long()).last_hidden_state
        with torch.autocast(place.type, enabled=False):
            return self.head((states.float() * mask[..., None]).sum(dim=1) / sizes)

    def fast_arithmetic(self) -> torch.autocast:
        """bfloat16 where the hardware has it."""
        kind = self.head.weight.device.type
        native = torch.cuda.is_bf16_supported(False) if kind == "cuda" else cpu_halves()
        return torch.autocast(kind, torch.bfloat16, enabled=native)

    def saved(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """The configuration, and the weights with the tokenizer's JSON as one more array."""
        tokenizer = np.frombuffer(self.tokenizer.to_str().encode(), np.uint8)
        return portable(json.loads(self.body.config.to_json_string(False))), to_arrays(self) | {
            "tokenizer": tokenizer
        }

    @classmethod
    def restore(cls, config: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> Self:
        weights = dict(arrays)
        tokenizer = Tokenizer.from_buffer(weights.pop("tokenizer").tobytes())
        shape = transformers.AutoConfig.for_model(**portable(config))
        body = transformers.AutoModel.from_config(shape, trust_remote_code=False)
        encoder = cls(body, tokenizer, len(weights["head.bias"]))
        from_arrays(encoder, weights)
        return encoder


def portable(config: dict[str, Any]) -> dict[str, Any]:
    """Without the folder that it came from, and without the settings that can name code to fetch."""
    return {
        key: value
        for key, value in config.items()
        if not key.startswith("_") and not key.endswith("implementation") and key != "auto_map"
    }


@contextmanager
def quietly() -> Iterator[None]:
    """Loading draws its own bars, and reports the pretraining heads that it leaves out as if a fault."""
    logging = transformers.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
