"""The resolver's own weights, on triggers and arguments that the tests give."""

import re

import pytest
import spacy
from support import RESOLVED

import spacy_eae
from spacy_eae.errors import EAEError
from spacy_eae.loading.ready_made import ENCODER


@pytest.fixture(scope="module", params=["base", "small"])
def resolver(request):
    nlp, model = spacy.blank("en"), {}
    if request.param == "base":
        request.getfixturevalue("shipped_encoder")
        model["encoder"] = ENCODER
    nlp.add_pipe("event_resolver", config={"model": model})
    return nlp


def make(nlp, marked, date="2012-03-06"):
    """Read [triggers], and the {arguments} of the trigger that is nearest in their sentence."""
    text, found = re.sub(r"[][{}]", "", marked), {"[": [], "{": []}
    for done, match in enumerate(re.finditer(r"([\[{])(.*?)[]}]", marked)):
        start = match.start() - 2 * done
        found[match[1]].append({"start": start, "end": start + len(match[2])})
    events = [{"type": "Event", "trigger": trigger, "arguments": []} for trigger in found["["]]
    for argument in found["{"]:
        own = [
            e
            for e in events
            if "." not in text[slice(*sorted([e["trigger"]["start"], argument["start"]]))]
        ]
        own[0]["arguments"].append({"role": "Who", **argument})
    return spacy_eae.from_record(nlp, {"text": text, "date": date, "events": events})


@pytest.fixture
def resolve(resolver):
    return lambda *given: resolver(make(resolver, *given))._.events


@pytest.mark.parametrize(
    "text, factuality",
    [
        ("He was not [convicted].", "negated"),
        ("The grenade [killed] no one.", "negated"),
        ("Nobody was [arrested] in York.", "negated"),
        ("None were [injured].", "negated"),
        ("Nothing was [destroyed].", "negated"),
        ("Nobody [died].", "negated"),
        ("She left without being [charged].", "negated"),
        ("Police, who did not name him, [arrested] a driver.", "actual"),
        ("Police said that they [arrested] him.", "actual"),
        ("Nobody knows why the ferry [sank].", "actual"),
        ("The union plans to [strike].", "possible"),
        ("Villagers fear a [raid].", "possible"),
        ("If he [resigns], the cabinet falls.", "possible"),
        ("THE MAYOR WAS NOT [ARRESTED].", "negated"),
    ],
)
def test_factuality_follows_the_scope_of_its_cue(resolve, text, factuality):
    assert resolve(text)[0].factuality == factuality


@pytest.mark.parametrize(
    "text, time, date",
    [
        ("The court [jailed] him on Friday.", "Friday", "2012-03-02"),
        ("The court will [jail] him on Friday.", "Friday", "2012-03-09"),
        ("The plant [closed] in March 1998.", "March 1998", "1998-03"),
        ("She has been [held] since January.", "since January", None),
        ("He was [jailed] for three years.", None, None),
        ("On Monday police found a man who had [robbed] a bank.", None, None),
        ("On Monday police arrested a man who [shot] two people.", None, None),
        ("Police [arrested] a man who shot two people on Monday.", None, None),
        ("On Monday a man who lives in Oslo was [arrested].", "Monday", "2012-03-05"),
        ("A man is [charged] over the 2010 summit.", None, None),
        ("A man is held over the 2010 [bombing].", "2010", "2010"),
        ("He left in 1999. In June he was [arrested].", "June", None),
    ],
)
def test_a_time_is_the_events_own(resolve, text, time, date):
    (event,) = resolve(text)
    assert (event.time and event.time.text, event.date) == (time, date)


@pytest.mark.parametrize(
    "written, text, date",
    [
        ("2024-03-06", "Police [arrested] two men ten years ago today.", "2014-03-06"),
        ("2024-03-06", "Police [arrested] two men 50 years ago this week.", "1974-03"),
        ("2024-03-06", "Police [arrested] two men in March two years ago.", "2022-03"),
        ("2024-03-06", "Police [arrested] two men two weeks ago on Friday.", "2024-02-23"),
        ("2024-03-06", "Police [arrested] two men at 1930 on Monday.", "2024-03-04"),
        ("2024-03-06", "Police [arrested] two men at around 2015 on Monday.", "2024-03-04"),
        ("2024-03-06", "Police [arrested] two men in May '98.", "1998-05"),
        ("2024-03-06", "Police [arrested] two men on 5 Jan 19.", "2019-01-05"),
        ("2023-12-30", "The leaders will [meet] this January.", "2024-01"),
        ("2024-04-01", "Police [arrested] two men this weekend.", "2024-03"),
        ("2024-02-29T22:00:00Z", "Police [arrested] two men on March 1.", "2024-03-01"),
        ("2023-12-31T22:00:00Z", "Police [arrested] two men on January 1.", "2024-01-01"),
        ("2024-03-05T22:00:00Z", "Police [arrested] two men on March 6.", "2024-03-06"),
        ("2024-03-06", "On 3 May 2019 he fled. On Sunday police [arrested] him.", None),
        ("2024-03-06", "Police [arrested] two men on Monday the 19th.", "2024-02-19"),
        ("2024-03-06", "June Carter was [arrested] in Leeds.", None),
        ("2024-03-06", "Police [arrested] two men on Remembrance Sunday.", None),
        ("2024-03-06", "Police [arrested] two men on February 29 last year.", None),
        ("2019-03-14", "A year ago today, a bomb [killed] nine people in Korvale.", "2018-03-14"),
        ("2019-03-14", "Police [arrested] a driver two weeks ago yesterday.", "2019-02-27"),
        ("2019-03-14", "Police [arrested] a driver on 19-Nov-12.", "2012-11-19"),
        ("2012-03-06", "Police [arrested] a driver on March 5, 2010 at 9 a.m.", "2010-03-05"),
        ("2012-03-06", "Police [arrested] a driver at 10:30, March 5, 2010.", "2010-03-05"),
    ],
)
def test_a_date_is_that_of_the_whole_expression(resolve, written, text, date):
    assert resolve(text, written)[0].date == date


@pytest.mark.parametrize(
    "text, core",
    [
        ("He was [held] on Low Sunday.", "Sunday"),
        ("He was [held] on the Friday before Christmas.", "Friday"),
        ("He was [held] on the first Monday in March.", "Monday"),
        ("They will [meet] a week on Friday.", "Friday"),
        ("They will [meet] on Friday week.", "Friday"),
        ("He was [held] on March 5 of that year.", "March 5"),
        ("He was [held] more than two years ago.", "two years ago"),
        ("He was [held] a hundred and two years ago.", "two years ago"),
        ("He was [held] on 3 or 4 March.", "4 March"),
        ("He was [held] as of Monday.", "Monday"),
        ("He was [held] on Friday, 2/24.", "Friday"),
        ("He was [held] on May 3 and died on May 9, 2008.", "May 3"),
        ("He was [held] on February 14 in Leeds last year.", "February 14"),
        ("He was [held] a quarter of a century ago.", "a century ago"),
        ("Forty were [held] in the year to March 2011.", "March 2011"),
        ("He was [held] on 14 July Bridge.", "14 July"),
        ("He was hurt in the July 7 [bombings].", "July 7"),
        ("Police [held] Sunday Okoro.", "Sunday"),
        ("He was due to be [held] on Monday, but fled.", "Monday"),
        ("Unions called a [strike] for Friday.", "Friday"),
        ("He was [held] at 1930.", "1930"),
        ("He was [held] in 1066 BC.", "1066"),
        ("He was [held] at 2 a.m. last night.", "last night"),
        ("He was [held], the Sunday Times said.", "Sunday"),
        ("He was [held], USA Today said.", "Today"),
        ("He was [held] at the March for Life.", "March"),
        ("A friend of Theresa May was [held].", "May"),
        ("In January 20 people were [held].", "January 20"),
        ("On 5 Jan 11 people were [held].", "5 Jan 11"),
        ("On March 5, 2000 people were [held].", "March 5, 2000"),
        ('She said: "He is here. We [held] him today."', "today"),
    ],
)
def test_the_words_around_a_time_can_leave_it_without_a_date(resolver, text, core):
    assert resolve_core(resolver, text, core) is None


@pytest.mark.parametrize(
    "text, core, date",
    [
        ("He was [held] in Washington Monday.", "Monday", "2012-03-05"),
        ("He was [held] on Monday after a chase.", "Monday", "2012-03-05"),
        ("He was [held] for two weeks on Monday.", "Monday", "2012-03-05"),
        ("He died in the Monday [attack].", "Monday", "2012-03-05"),
        ("He was [held] on Nov. 19, '09.", "Nov. 19", "2009-11-19"),
        ("He was [held] on Monday of last week.", "Monday", "2012-02-27"),
        ("He was [held] ten years ago today.", "today", "2002-03-06"),
        ("He was [held] on Monday (February 27).", "Monday", "2012-02-27"),
        ("He was [held] today (Wednesday).", "today", "2012-03-07"),
        ("Ten years ago, on March 5, he was [held].", "March 5", "2002-03-05"),
        ("He was [held] shortly after 2 a.m. Sunday.", "2 a.m. Sunday", "2012-03-04"),
        ("He was [held] the day before yesterday.", "yesterday", "2012-03-04"),
        ("In June Russia [held] him.", "June", "2011-06"),
        ("He lost the June [election].", "June", "2011-06"),
        ('He said "no" and was [held] today.', "today", "2012-03-06"),
        ("He fled on March 2. On Sunday he was [held].", "Sunday", "2012-03-04"),
    ],
)
def test_the_words_around_a_time_complete_it_or_leave_it_alone(resolver, text, core, date):
    assert resolve_core(resolver, text, core) == date


def resolve_core(resolver, text, core):
    """Give the date of an event whose time is given, as the tagger could mark it."""
    record = spacy_eae.to_record(make(resolver, text))
    record["events"][0] |= {
        "time": {"text": core},
        "factuality": "possible" if "will" in text else "actual",
    }
    return resolver(spacy_eae.from_record(resolver, record))._.events[0].date


def test_a_relative_time_has_no_date_without_the_records(resolve):
    (event,) = resolve("The court [jailed] him on Friday.", None)
    assert (event.time.text, event.date) == ("Friday", None)


@pytest.mark.parametrize(
    "text, phrase, referent",
    [
        ("The flood [killed] more than 30 {people} in the north.", "more than 30 people", None),
        ("Gunmen [shot] the {mayor} of Korvale, who died.", "the mayor of Korvale", None),
        ("Ivo Tamm met Ana Silva. Later {she} was [arrested].", "she", "Ana Silva"),
        ("They questioned Ivo Tamm, {who} had [fled].", "who", "Ivo Tamm"),
        ("They questioned a driver {who} had [fled].", "who", "a driver"),
        ("Ana Silva spoke first. Then {Silva} [resigned].", "Silva", "Ana Silva"),
        ("A thief ran off. Later {he} was [arrested] in Oslo.", "he", None),
    ],
)
def test_phrases_and_referents(resolve, text, phrase, referent, request):
    (argument,) = resolve(text)[0].arguments
    is_small = request.node.callspec.params["resolver"] == "small"
    if is_small and phrase == "she" and argument.referent is None:
        pytest.xfail("the small resolver is unsure between two people, and names neither")
    assert (argument.phrase.text, argument.referent and argument.referent.text) == (
        phrase,
        referent,
    )


@pytest.mark.parametrize(
    "text, groups",
    [
        ("Police [arrested] Ivo Tamm on Monday. The [arrest] followed a chase.", [1, 1]),
        ("Police [arrested] {Ivo Tamm}. Police also [arrested] {Ana Silva}.", [1, 2]),
        ("Police [arrested] a {man}. Later they [arrested] his {wife}.", [1, 2]),
        ("A man was [arrested] on Monday. A man was [arrested] on Friday.", [1, 2]),
        ("He was [arrested] at home. He was not [arrested] at work.", [1, 2]),
    ],
)
def test_groups(resolve, text, groups):
    assert [event.group for event in resolve(text)] == groups


def test_it_keeps_what_is_set_and_a_second_run_changes_nothing(resolver):
    record = RESOLVED | {"events": [e | {"factuality": "possible"} for e in RESOLVED["events"]]}
    assert spacy_eae.to_record(resolver(spacy_eae.from_record(resolver, record))) == record
    doc = resolver(make(resolver, "Police [arrested] a {man} on Monday."))
    assert spacy_eae.to_record(doc) == spacy_eae.to_record(resolver(doc))


def test_a_batch_of_odd_docs_gives_what_each_does_alone(resolver):
    texts = [
        "[Arrested]",
        "[\u200b] {\u200b}",
        "{He} " + "and word " * 300 + "[died]",
        "",
        "a\n\n[hit] {b\n\nc}",
    ]
    docs = [*(make(resolver, text) for text in texts), resolver.make_doc("Unannotated.")]
    alone = [spacy_eae.to_record(resolver(doc.copy())) for doc in docs]
    assert list(map(spacy_eae.to_record, resolver.pipe(docs))) == alone
    assert [bool(doc._.events and doc._.events[0].group) for doc in docs] == [1, 0, 1, 0, 1, 0]


def test_another_language_is_refused():
    with pytest.raises(EAEError, match="English only.*'de'"):
        spacy.blank("de").add_pipe("event_resolver")
