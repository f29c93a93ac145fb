"""Saves a small model of each recipe, with its answers: `PYTHONPATH=tests python tests/models/make.py`.

Run it once for each new format. The folders of earlier formats stay as they are.
"""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import torch
from made_up import TOPICS, WORDS, made_up_authors
from transformers import BertConfig, BertModel, BertTokenizer

import byline
from byline import store
from byline.recipes.fast import Fast
from byline.recipes.joo2019 import Joo2019
from byline.recipes.stout2018 import Stout2018


class SmallJoo2019(Joo2019):
    def members(self, lang, trait):
        members = super().members(lang, trait)
        stack = members["ensemble"].members["stack"]
        stack.tfidf_size, stack.doc2vec_size = 50, 4
        return members


class SmallStout2018(Stout2018):
    def members(self, lang, trait):
        members = super().members(lang, trait)
        bayes, gru = members["ensemble"].members.values()
        bayes.ngrams = tuple(replace(ngrams, bits=10) for ngrams in bayes.ngrams)
        gru.layout = replace(gru.layout, dimensions=8, units=8, blocks=(8, 4))
        return members


def tiny_encoder(folder):
    words = f"[PAD] [UNK] [CLS] [SEP] [MASK] {WORDS['en']} {' '.join(TOPICS['en'].values())}".split()
    BertTokenizer({word: at for at, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    BertModel(BertConfig(vocab_size=len(words), max_position_embeddings=128, **shape)).save_pretrained(folder)
    return folder


with tempfile.TemporaryDirectory() as scratch:
    recipes = Fast(bits=10), SmallJoo2019(encoder=tiny_encoder(scratch), max_steps=50), SmallStout2018()
    asked = made_up_authors(8, posts=3, seed=1) + made_up_authors(2, posts=30, seed=2)
    asked[1].texts += ["RT @ana: Café at 9:30 &amp; cake… https://example.org/a", "#Tag SOOO good!! ’tis 🙂"]
    for recipe in recipes:
        path = Path(__file__).with_name(f"format{store.FORMAT}") / recipe.name
        if path.exists():
            raise SystemExit(f"{path} exists, and stays as it is.")
        model = byline.train(made_up_authors(120), recipe=recipe, traits=["gender"], error_rate=0.3)
        model.save(path)
        answers = [
            {"texts": one.texts, "profile": profile}
            for one, profile in zip(asked, model.predict(asked), strict=True)
        ]
        path.with_suffix(".json").write_text(json.dumps(answers) + "\n")
