"""The training configs that `spacy-eae init-config` writes."""
