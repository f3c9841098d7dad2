from tokenizers import Tokenizer, models, pre_tokenizers

from spacy_eae.encoder.tokenizer import PieceTokenizer


def test_words_of_unspaced_scripts_get_no_space_piece():
    backend = Tokenizer(models.BPE({"▁": 0, "镇": 1, "ก": 2, "x": 3}, []))
    backend.pre_tokenizer = pre_tokenizers.Metaspace()
    words = ["镇", "ก", "x"]
    assert PieceTokenizer(backend, 7, 8, 9)(words) == [[1], [2], [0, 3]]
