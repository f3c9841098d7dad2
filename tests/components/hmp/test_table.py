import torch

from spacy_eae.components.hmp.prompts import Prompt, Slot, make_prompt_parts
from spacy_eae.components.hmp.table import collate_windows
from spacy_eae.components.hmp.windows import Row, Window
from spacy_eae.events.ontology import EventType

# Type A has a mention of two pieces and one of one piece; type B has one mention.
A = Prompt("A", [0, 5, 6, 7, 2], [Slot("x", 1, 3), Slot("y", 3, 4)], 10)
B = Prompt("B", [0, 8, 2], [Slot("x", 1, 2)], 10)
ROWS = [Row(0, A, 1, 4, 0), Row(1, A, 1, 4, 1), Row(2, B, 5, 7, 0)]
WINDOW = Window(0, [0, -1, 9, 9, -2, -3, 9, -4, 2], [], [], ROWS, [])

# Keys: header A, header B, then the rows of types A, A and B, each a trigger cell and its slots.
MASK = """
    A.start    11111 111 100 100 00
    A.x        11111 111 110 110 00
    A.x        11111 111 110 110 00
    A.y        11111 111 101 101 00
    A.end      11111 111 100 100 00
    B.start    11111 111 000 000 10
    B.x        11111 111 000 000 11
    B.end      11111 111 000 000 10
    0.trigger  00000 000 111 100 10
    0.x        01100 000 111 000 00
    0.y        00010 000 111 000 00
    1.trigger  00000 000 100 111 10
    1.x        01100 000 000 111 00
    1.y        00010 000 000 111 00
    2.trigger  00000 000 100 100 11
    2.x        00000 010 000 000 11
"""


def test_the_attention_mask():
    rows = ["".join(line.split()[1:]) for line in MASK.strip().splitlines()]
    batch = collate_windows([WINDOW], torch.device("cpu"))
    assert batch.masks[0].int().tolist() == [[int(bit) for bit in row] for row in rows]
    assert batch.slots.tolist() == [9, 10, 12, 13, 15]
    assert batch.same_trigger_ranks.tolist() == [0] * 11 + [1] * 3 + [0] * 2


def weights(sums, index):
    return {i: round(w, 2) for i, w in enumerate(sums.apply(torch.eye(52))[index].tolist()) if w}


def test_what_cells_start_from():
    # Pieces 0-8 and 9-17 are the windows, 18-22 prompt A; 26 onwards repeats them frozen.
    batch = collate_windows([WINDOW, WINDOW], torch.device("cpu"))
    assert (batch.window_lengths, [*map(len, batch.prompts)]) == ([9, 9], [5, 3])

    def sources(cell):
        return weights(batch.cells, cell)

    assert sources(16 + 1) == {19: 1}
    assert sources(16 + 8) == {11: 0.5, 12: 0.5}
    assert sources(16 + 9) == {26 + 19: 0.25, 26 + 20: 0.25, 10: 0.25, 13: 0.25}


def test_a_contrast_is_the_role_mention_less_the_mean_of_its_prompt():
    # Pieces 9-13 are prompt A. The slots go x, y of row 0, x, y of row 1, then x of type B.
    contrasts = collate_windows([WINDOW], torch.device("cpu")).contrasts
    assert weights(contrasts, 0) == weights(contrasts, 2) == {10: 0.17, 11: 0.17, 12: -0.33}
    assert weights(contrasts, 1) == {10: -0.33, 11: -0.33, 12: 0.67}
    assert weights(contrasts, 4) == {}


def wording(template, **roles):
    parts = make_prompt_parts("Conflict.AirStrike", EventType(roles, template, 10))
    return " ".join(" ".join(f"[{text}]" if role else text for text, role in parts).split())


def test_a_prompt_mentions_each_role_once_a_slot():
    assert wording("{By} hit {WhatWas}", By=2, WhatWas=1) == "[by] and [by] hit [what was]"
    assert wording("{A} met {A}", A=3, B=1) == "[a] met [a] and [a] [b] ,"
    assert wording("{A} hurt {A}", A=1) == "[a] hurt a"
    assert wording(None, A=1, B=2) == "conflict air strike : [a] , [b] and [b] ,"
