"""What `spacy train` needs: configs, corpus readers and a schedule; and evaluation."""
