import pytest
import torch
from trigger_support import tiny_lexicon

from spacy_eae.components.triggers.nn.comparison import (
    FEATURES,
    TOPIC_WORDS,
    compare,
    find_candidates,
    join_texts,
    read_words,
)
from spacy_eae.components.triggers.nn.type_table import (
    EXAMPLE,
    SCATTERED_PHRASE,
    TypeTable,
    TypeText,
)

LEXICON = tiny_lexicon()


@pytest.mark.parametrize(
    "form, lemma",
    [
        ("hoped", "hope"),
        ("hopped", "hop"),
        ("stopping", "stop"),
        ("parties", "party"),
        ("laid", "lay"),
        ("founded", "found"),
    ],
)
def test_a_form_has_its_lemma(form, lemma):
    assert LEXICON.find_lemmas(form) == [form, lemma]


@pytest.mark.parametrize(
    "example, text, expected",
    [
        ("recall", "recalled cars", [(EXAMPLE, 1)]),
        ("recalled", "recalls cars", [(EXAMPLE, 1)]),
        ("delist", "delisted shares", [(EXAMPLE, 1)]),
        ("lay off", "laid off staff", [(EXAMPLE, 2)]),
        ("lay off", "lay - off", [(EXAMPLE, 3)]),
        ("lay-off", "layoff", [(EXAMPLE, 1)]),
        ("lay off", "laid 200 workers off", [(SCATTERED_PHRASE, 1)]),
        ("lay off", "laid bricks", []),
        ("wound", "winds", []),
    ],
)
def test_an_example_matches_its_forms(example, text, expected):
    table = TypeTable([TypeText("x", [example], "")], LEXICON)
    matches = table.match(read_words(text.split(), LEXICON).lemmas, 0)
    assert [m[1:] for m in matches if m[1] in (EXAMPLE, SCATTERED_PHRASE)] == expected


def test_a_function_word_is_a_candidate_only_as_an_example():
    text = read_words(["rash", "after", "the", "drug", "."], LEXICON)
    for examples, places in ([], [0, 3]), (["after"], [0, 1, 3]):
        table = TypeTable([TypeText("x", examples, "")], LEXICON)
        assert find_candidates(text, table).tolist() == places


def test_neighbours_are_content_words_of_the_same_text():
    texts = [read_words(text.split(), LEXICON) for text in ("shell town", "flood in the town")]
    middle = join_texts(texts).neighbours[:, TOPIC_WORDS - 1 : TOPIC_WORDS + 1]
    assert middle.tolist() == [[-1, 1], [0, -1], [-1, 5], [2, 5], [2, 5], [2, -1]]


def test_a_type_is_compared_alike_whatever_the_others():
    text, places = read_words(["flood", "shelled", "town"], LEXICON), torch.arange(3)
    senses, _ = LEXICON.look_up(text.lemmas)
    own, others = TypeText("flood", ["shell"], "town"), [TypeText("?", [], "")] * 2
    alone, _ = compare(text, places, senses, TypeTable([own], LEXICON))
    among, _ = compare(text, places, senses, TypeTable([*others, own], LEXICON))
    assert alone.shape == (3, 1, FEATURES) and among.isfinite().all()
    torch.testing.assert_close(among[:, 2], alone[:, 0])
