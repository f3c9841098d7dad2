"""The steps that carry the base pipeline's knowledge over to the small one."""

import pytest
import torch
from small_support import export_tiny_small
from support import HMP, RECORDS, answers, gold_docs, inputs

import spacy_eae
from scripts.small.label_arguments import list_edges
from scripts.small.train_extractor import align_edges
from scripts.small.windows import cut_window
from spacy_eae.encoder import small
from spacy_eae.encoder.huggingface import import_tokenizer
from spacy_eae.events.ontology import EventType
from spacy_eae.events.stored import Mention


def test_soft_targets_reach_the_same_words_under_another_tokenizer(nlp, encoder):
    doc = nlp("Korvalian rebels shelled Zyxtown today")
    event = doc, Mention(17, 24, "Attack"), EventType({"Target": 1}, None, 5)
    teacher = cut_window(0, *event, import_tokenizer(str(encoder)), 40)
    logits = torch.full((2, 1, len(teacher.ids)), -30.0)
    for side in (0, 1):
        for word, probability in ((3, 0.6), (0, 0.3)):
            logits[side, 0, teacher.pieces[word][side]] = torch.tensor(probability).log()
        logits[side, 0, 0] = torch.tensor(0.1).log()
    edges = [list_edges(teacher, logits[side], side) for side in (0, 1)]
    student = cut_window(0, *event, import_tokenizer(small.NAME), 3)
    assert student.chars[0][0] > 0, "the first word lies outside its window"
    start, end = student.pieces[student.chars.index((25, 32))]
    aligned = align_edges(student, edges)[:, 0]
    assert [aligned[0, start], aligned[1, end]] == pytest.approx([0.6, 0.6])
    assert aligned[:, 0].tolist() == pytest.approx([0.4, 0.4])


def test_the_exported_extractor_keeps_what_it_learnt(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(small, "FOLDER", tmp_path / "small")
    export_tiny_small(encoder, steps=80)
    nlp, records = spacy_eae.load(size="small", enable=[HMP]), RECORDS[:2]
    assert answers(nlp.pipe(inputs(nlp, records))) == answers(gold_docs(nlp, records))
