import pytest
import spacy
import torch
from support import HMP, RECORDS, answers, examples, gold_docs, inputs, record, untrained
from thinc.api import Adam

from spacy_eae.components.hmp.nn.sphere import compute_cosines
from spacy_eae.errors import EAEError
from spacy_eae.events.ontology import EventType, learn_ontology, list_roles

NEW = [
    record(
        "Police fined the bank on Monday.",
        ("Fine", "fined", ("authority", "Police"), ("Target", "the bank"), ("Day", "Monday")),
    )
]


def started(encoder, source, records, **options):
    nlp = untrained(encoder, **options)
    nlp.config["initialize"]["components"][HMP] = {"start_from": str(source)}
    nlp.initialize(lambda: examples(nlp, records))
    return nlp


def prototypes(nlp):
    pipe = nlp.get_pipe(HMP)
    names = [None, *list_roles(pipe.ontology)]
    return dict(zip(names, pipe.network.prototypes.vectors.clone(), strict=True))


def test_shared_roles_keep_their_prototypes_and_new_ones_are_placed(encoder, saved, trained):
    nlp = started(encoder, saved, NEW, prototypes={"steps": 200, "prior_weight": 0})
    old, new = prototypes(trained), prototypes(nlp)
    assert nlp.get_pipe(HMP).labels == ("Fine",)
    for own, source in ((None, None), ("Target", "Target"), ("authority", "Authority")):
        assert torch.equal(new[own], old[source])
    similar = compute_cosines(torch.stack(list(new.values())))[list(new).index("Day")].mean((0, 2))
    assert similar.sort().values.tolist()[-1] > 0.9 and similar.sort().values[-2] < 0


def test_it_answers_as_its_source_did_before_any_step(encoder, saved):
    nlp = started(encoder, saved, RECORDS[:1])
    assert answers(nlp.pipe(inputs(nlp, RECORDS[2:3]))) == answers(gold_docs(nlp, RECORDS[2:3]))


def test_it_learns_the_new_ontology_and_saves_without_its_source(encoder, saved, tmp_path):
    nlp, optimizer = started(encoder, saved, NEW), Adam(0.003)
    for _ in range(30):
        nlp.update(examples(nlp, NEW), sgd=optimizer)
    nlp.to_disk(tmp_path)
    copy = spacy.load(tmp_path, config={f"initialize.components.{HMP}.start_from": "absent"})
    assert answers(copy.pipe(inputs(copy, NEW))) == answers(gold_docs(copy, NEW))


def test_a_shared_type_keeps_its_prompt(nlp):
    earlier = {"Attack": EventType({"Place": 1, "Target": 2}, "hit {Target} at {Place}", 9)}
    attack = learn_ontology(gold_docs(nlp), {}, earlier | {"Die": earlier["Attack"]})
    assert attack.keys() == {"Attack", "Arrest"}
    assert attack["Attack"].template == earlier["Attack"].template
    assert attack["Attack"].roles == {"Place": 1, "Target": 2, "Attacker": 1, "Tool": 1}


def test_a_misfit_says_what_to_set(encoder, saved, saved_ot):
    with pytest.raises(EAEError, match="adapter_rank = 0, .*per_role = 3, .*decoder_layers = 1"):
        model = {"adapter_rank": 4, "decoder_layers": 2}
        started(encoder, saved, NEW, model=model, prototypes={"per_role": 2})
    with pytest.raises(EAEError, match="start_from.*has no hmp_argument_extractor"):
        started(encoder, saved_ot, NEW)
