"""Tiny networks with random weights, saved beside real tokenizers."""

import numpy as np

import rteframe

PAIRS = [pair[:2] for pair in rteframe.read("demo")][::6]
FILLER = "The committee met again and discussed the weather at some length. " * 80
LABELS = ("contradiction", "entailment", "neutral")

BERT = "sentence-transformers/all-MiniLM-L6-v2"
ROBERTA = "FacebookAI/roberta-base"
GPT2 = "distilbert/distilgpt2"
T5 = "google/flan-t5-small"
_ENCODER = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
_BART = {"d_model": 16, "encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 16, "decoder_ffn_dim": 16}
_FAMILIES = {
    "bert": (BERT, _ENCODER),
    "roberta": (ROBERTA, _ENCODER | {"max_position_embeddings": 514}),
    "bart": (ROBERTA, _BART | {"encoder_attention_heads": 2, "decoder_attention_heads": 2, "init_std": 0.5}),
    "deberta-v2": ("cross-encoder/nli-deberta-v3-xsmall", _ENCODER),
    "gpt2": (GPT2, {"n_embd": 16, "n_layer": 1, "n_head": 2}),
    "llama": (GPT2, _ENCODER),
    "t5": (T5, {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2, "decoder_start_token_id": 0}),
}


def classifier(family, labels=LABELS, tokenizing=None, folder="model", head="SequenceClassification", **settings):
    """Save one, and give its tokenizer and network."""
    import torch
    import transformers
    from transformers import AutoConfig, AutoTokenizer

    source, sizes = _FAMILIES[family]
    tokenizer = AutoTokenizer.from_pretrained(source, **tokenizing or {})
    # Large weights, so that a wrong token or position moves the scores.
    usual = {"vocab_size": len(tokenizer), "id2label": dict(enumerate(labels)), "initializer_range": 0.5}
    torch.manual_seed(0)
    config = AutoConfig.for_model(family, **usual | sizes | settings)
    network = getattr(transformers, f"AutoModelFor{head}").from_config(config)
    for part in (tokenizer, network):
        part.save_pretrained(folder)
    return tokenizer, network.eval()


def logits(tokenizer, network, pairs=PAIRS, **options):
    """The model called directly, one pair at a time."""
    import torch

    with torch.inference_mode():
        return torch.cat([network(**tokenizer(*pair, return_tensors="pt", **options)).logits for pair in pairs])


def columns(scorer, pairs=PAIRS):
    """All that a scorer returns, whichever of its columns are features."""

    class Every:
        def score(self, given):
            return scorer.score(given)

    return np.asarray(rteframe.score(list(pairs), Every()).values)
