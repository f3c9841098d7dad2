"""Writing a corpus as `convert` does."""

from spacy_eae.corpora.writing import open_corpus_output, write_corpus


def write_docs(path, docs, format, force=False):
    with open_corpus_output(path, format, force=force) as temporary:
        write_corpus(docs, temporary, format)
