import numpy as np
import pytest
from made_up import TOPICS, WORDS, made_up_authors

from byline.features.feeds import Feeds
from byline.members.protocol import Examples


@pytest.fixture(scope="session")
def examples():
    """Three classes: bots, women and men."""

    def make(count, lang="en", seed=0):
        authors, classes = made_up_authors(count, 20, lang, seed), ("bot", "female", "male")
        labels = np.array([classes.index(author.labels.get("gender", "bot")) for author in authors])
        return Examples(Feeds.of(authors), labels, np.arange(count), np.ones(count, bool), classes, lang)

    return make


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """The folder of a tiny BERT with random weights."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *" ".join([WORDS["en"], *TOPICS["en"].values()]).split(),
    ]
    folder = tmp_path_factory.mktemp("encoder")
    BertTokenizer({word: at for at, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=len(words), **shape)).save_pretrained(folder)
    return folder
