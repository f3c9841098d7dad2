from hypothesis import given, settings
from hypothesis import strategies as st
from support import gold_docs

from spacy_eae.events.triggers import get_gold_triggers
from spacy_eae.scoring.arguments import score_docs
from spacy_eae.scoring.triggers import score_triggers
from spacy_eae.scoring.verdicts import VERDICTS, compare_docs


@settings(max_examples=300)
@given(data=st.data())
def test_the_verdicts_add_up_to_the_scores(nlp, data):
    spans = st.builds(
        lambda a, n: {"start": 2 * a, "end": 2 * (a + n) + 1}, *[st.integers(0, 1)] * 2
    )
    arguments = st.builds(lambda role, span: {"role": role, **span}, st.sampled_from("RS"), spans)
    fields = {
        "type": st.sampled_from("AB"),
        "trigger": spans,
        "arguments": st.lists(arguments, max_size=4),
    }
    events = st.lists(st.fixed_dictionaries(fields), max_size=4)
    gold, found = gold_docs(nlp, [{"text": "a b c", "events": data.draw(events)} for _ in "gp"])
    comparison = compare_docs(gold, found)
    scores = score_docs([(gold, found)]) | score_triggers([(gold, get_gold_triggers(found))])
    for counts, name in ((comparison.triggers, "trigger_c"), (comparison.arguments, "arg_c")):
        wanted = [scores[f"{name}_{key}"] for key in ("gold", "predicted", "correct")]
        assert [counts[key] for key in ("gold", "predicted", "right")] == wanted
        assert sum(counts[kind] for kind in VERDICTS) - counts["spurious"] == counts["gold"]
