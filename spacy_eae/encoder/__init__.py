"""The one transformer, with its tokenizer, its number formats and its thinc wrapper."""
