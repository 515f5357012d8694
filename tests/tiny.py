"""A real encoder, small enough to train in seconds."""

from tokenizers import Tokenizer
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from negfocus.model.files import SHIPPED, TOKENIZER


def save_tiny_encoder(folder):
    BertModel(
        BertConfig(hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=64)
    ).save_pretrained(folder)
    PreTrainedTokenizerFast(tokenizer_object=Tokenizer.from_file(str(SHIPPED / TOKENIZER))).save_pretrained(folder)
    return str(folder)
