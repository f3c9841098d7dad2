"""Writing a corpus as `convert` does."""

from spacy_eae.corpora.writing import corpus_output, write_corpus


def write_docs(path, docs, format):
    with corpus_output(path, format, force=False) as temporary:
        write_corpus(docs, temporary, format)
