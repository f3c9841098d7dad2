"""Rules that judge a trigger's factuality from a parse. They label the resolver's training text.

A rule gives None where it cannot tell, and that trigger is then not learnt from.
"""

from spacy.tokens import Token

ACTUAL, NEGATED, POSSIBLE = "actual", "negated", "possible"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NOBODY = _words("nobody none nothing neither")
_CONDITIONS = _words("if unless whether lest provided")
_DOUBTS = _words("allegedly possibly probably perhaps maybe supposedly purportedly hopefully")
_COMING = _words("tomorrow next upcoming")
# What follows these with "to" or "-ing" is as true as they are, or as false.
_IMPLYING = _words("""manage begin start continue force cause happen help get prove come lead
    proceed go first last only able keep make let see hear watch admit finish resume stop use
    prompt compel turn become enough happy glad proud surprised pleased""")
_RESULTING = _words("""rise fall drop gain lose climb jump plunge surge slip rally recover rebound
    decline tumble soar dip slide shed add close advance increase decrease beat defeat""")
_RESULTS = _words("close end finish reach win settle hit stand trade")
_DENYING = _words("fail refuse forget neglect unable deny avoid escape")
_STOPPING = _words("prevent stop ban bar block keep prohibit refrain save deter")
_DOUBTING = _words("""think believe fear hope expect suspect allege demand urge suggest propose
    speculate doubt ask predict forecast wish recommend request worry assume imagine wonder
    possible likely unlikely unclear afraid concern possibility chance risk speculation rumor
    rumour allegation ensure require suppose guess anticipate consider promise""")
_INTENDING = _words("""plan expect fear demand seek propose threaten urge consider risk await
    schedule predict promise want need request recommend forecast anticipate vow pledge mull face
    require postpone delay plot attempt eye advocate favor favour""")
_AVERTING = _words("prevent avoid avert foil thwart cancel deny scrap escape abort")
_PENDING = _words("""planned possible potential proposed upcoming future attempted alleged expected
    imminent scheduled forthcoming pending impending eventual next likely looming suspected
    anticipated rumored rumoured prospective threatened intended""")
_UNREAL_WITH = _words("""call_for warn_of warn_against fear_of threat_of risk_of plan_for plan_on
    plan_of ahead_of prepare_for preparation_for case_of possibility_of chance_of hope_for hope_of
    demand_for push_for ask_for wait_for aim_at aim_for accuse_of suspect_of suspicion_of
    threaten_with proposal_for prospect_of need_for worry_about worry_of concern_about appeal_for
    interested_in capable_of think_about think_of intention_of goal_of aim_of expectation_of
    anticipation_of event_of danger_of afraid_of apply_for brace_for request_for due_for verge_of
    brink_of prospect_for fear_on rumor_of schedule_for press_for forward_to commit_to""")
# These verbs say no more than that their subject, or their object, happens.
_HAPPENING = _words("occur happen begin start hold take report come make schedule expect launch")
_DOING = _words("hold make launch carry conduct cause begin start give receive suffer issue stage")


def judge(token: Token) -> str | None:
    """Judge the event of a verb, an adjective or a noun."""
    if token.pos_ in ("NOUN", "PROPN"):
        return _judge_noun(token)
    if token.pos_ not in ("VERB", "AUX", "ADJ"):
        return None
    if token.sent.text.rstrip("\"' ").endswith("?"):
        return None if token.sent[0].tag_.startswith("W") else POSSIBLE
    if token.dep_ in ("acomp", "attr") and token.head.pos_ in ("AUX", "VERB"):
        return NEGATED if _is_denied(token) else judge(token.head)
    context = _judge_context(token)
    if not _is_denied(token):
        return context
    if _has(token, "mark", _CONDITIONS) or _has(token, "aux", _words("may might should must")):
        return POSSIBLE
    return None if context == NEGATED else NEGATED


def find_tense(token: Token) -> str | None:
    """Tell whether a verb's event lies in the past or in the future."""
    helpers = [child for child in token.children if child.dep_ in ("aux", "auxpass")]
    if any(helper.lemma_ in ("will", "shall", "'ll") for helper in helpers):
        return "future"
    if token.dep_ == "xcomp" and judge(token) == POSSIBLE:
        coming = _words("expect schedule plan set be go due slate hope intend")
        first = next((c for c in token.head.children if c.dep_ in ("aux", "auxpass")), token.head)
        perfect = any(helper.lemma_ == "have" for helper in helpers)
        if token.head.lemma_ in coming and first.tag_ in ("VBZ", "VBP") and not perfect:
            return "future"
    if any(helper.tag_ in ("MD", "TO") for helper in helpers):
        return None
    finite = [*helpers, token][0]
    is_past = finite.tag_ == "VBD" or (finite.lemma_ == "have" and token.tag_ == "VBN")
    return "past" if is_past and judge(token) != POSSIBLE else None


def _has(token: Token, relation: str, lemmas: frozenset[str]) -> bool:
    return any(c.dep_ == relation and c.lemma_.lower() in lemmas for c in token.children)


def _is_nobody(noun: Token) -> bool:
    determined = any(c.lower_ in ("no", "neither") and c.i < noun.i for c in noun.children)
    return determined or noun.lower_ in _NOBODY


def _is_denied(verb: Token) -> bool:
    for child in verb.children:
        following = child.doc[child.i + 1 : child.i + 2].text.lower()
        if child.dep_ == "neg" and following not in ("only", "just"):
            return True
        if child.dep_ in ("nsubj", "nsubjpass", "dobj", "attr") and _is_nobody(child):
            return True
        if child.dep_ == "advmod" and (
            (child.lower_ == "longer" and _is_nobody(child))
            or (child.lower_ in ("nearly", "almost") and verb.lemma_ not in ("double", "triple"))
        ):
            return verb.pos_ == "VERB"
    return False


def _judge_context(verb: Token) -> str | None:
    """Judge a verb by all but its own negation."""
    head, relation = verb.head, verb.dep_
    helpers = [child for child in verb.children if child.dep_ in ("aux", "auxpass")]
    if _has(verb, "mark", _CONDITIONS) or _has(verb, "advmod", _DOUBTS):
        return POSSIBLE
    if any(helper.tag_ == "MD" for helper in helpers):
        return POSSIBLE
    if any(helper.tag_ == "TO" for helper in helpers) and relation != "conj":
        return _judge_infinitive(verb)
    present = [*helpers, verb][0].tag_ in ("VBZ", "VBP")
    times = [word for c in verb.children if c.dep_ == "npadvmod" for word in c.subtree]
    if present and any(word.lower_ in _COMING for word in times):
        return POSSIBLE
    has_subject = any(child.dep_.startswith(("nsubj", "expl")) for child in verb.children)
    if relation == "conj" and not has_subject and (not helpers or helpers[0].tag_ == "TO"):
        if verb.tag_ in ("VBD", "VBZ") or _has(head, "cc", _words("but")):
            return _judge_context(head) if verb.tag_ == head.tag_ else ACTUAL
        return judge(head) if head.pos_ in ("VERB", "AUX") else None
    if relation == "pcomp":
        return _judge_after_preposition(head) or (
            _inherit(head.head) if not has_subject else ACTUAL
        )
    if relation in ("ccomp", "acl") and has_subject:
        if head.lemma_ == "deny":
            return NEGATED
        if head.lemma_ in _DOUBTING:
            return POSSIBLE
        if verb.tag_ == "VB" and not helpers:
            return judge(head) if head.lemma_ in _IMPLYING else POSSIBLE
        return None if _is_denied(head) or head.lemma_ == "claim" else ACTUAL
    if relation in ("xcomp", "ccomp") and not helpers:
        return _judge_infinitive(verb) if verb.tag_ in ("VB", "VBG") else None
    if relation == "advcl" and not has_subject:
        if _has(verb, "cc", _words("than")) or _has(verb, "mark", _words("than")):
            return NEGATED
        return _inherit(head)
    if relation == "advcl" and present and judge(head) == POSSIBLE:
        temporal = _words("when once until after before")
        return POSSIBLE if _has(verb, "mark", temporal) or _has(verb, "advmod", temporal) else None
    if verb.tag_ == "VB" and not helpers:
        return POSSIBLE if relation == "ROOT" and not has_subject else None
    return None if relation in ("csubj", "dep") else ACTUAL


def _inherit(head: Token) -> str | None:
    """Judge what goes with another event, and so is no more real than that."""
    status = judge(head)
    return status if status == ACTUAL or (status == POSSIBLE and head.pos_ == "VERB") else None


def _judge_infinitive(verb: Token) -> str | None:
    head = verb.head
    if head == verb:
        # A headline, as in "Carmaker to cut jobs".
        return POSSIBLE
    if head.lemma_ in _DENYING or (head.lemma_ == "decline" and verb.dep_ == "xcomp"):
        return NEGATED if judge(head) == ACTUAL else POSSIBLE
    if verb.doc[max(verb.left_edge.i - 1, 0)].lower_ == "yet" or verb.left_edge.lower_ == "yet":
        return NEGATED
    # In "fell 3% to close at 40", the parser often hangs the result from the number.
    moves = [t for t in verb.doc[verb.sent.start : verb.i] if t.lemma_ in _RESULTING]
    if verb.lemma_ in _RESULTS and verb.dep_ != "xcomp" and moves and moves[-1].tag_ == "VBD":
        return ACTUAL
    if head.lemma_ in _RESULTING and verb.lemma_ in _RESULTS:
        return judge(head)
    if head.lemma_ in ("say", "report", "seem", "appear", "know", "find", "use", "go", "allow"):
        return POSSIBLE if head.lower_ == "going" else None
    if head.lemma_ in _IMPLYING and verb.dep_ != "advcl":
        return judge(head)
    if _has(head, "amod", _words("first last only second third latest few")):
        return ACTUAL
    if head.lemma_ == "have" and head.tag_ == "VBD":
        return None
    return POSSIBLE if verb.tag_ != "VBG" or head.lemma_ in _INTENDING | _DOUBTING else None


def _judge_after_preposition(preposition: Token) -> str | None:
    word, head = preposition.lower_, preposition.head
    before = preposition.doc[max(preposition.i - 1, 0)].lower_
    if word == "without" or (before, word) == ("instead", "of"):
        return NEGATED
    if word == "from" and head.lemma_ in _STOPPING:
        return NEGATED if judge(head) == ACTUAL else POSSIBLE
    if word == "pending" or {f"{head.lemma_.lower()}_{word}", f"{before}_{word}"} & _UNREAL_WITH:
        return POSSIBLE
    return POSSIBLE if (head.lemma_, word) == ("charge", "with") else None


def _judge_noun(noun: Token) -> str | None:
    head, relation = noun.head, noun.dep_
    if _is_nobody(noun):
        return NEGATED
    if any(child.dep_ == "amod" and child.lower_ in _PENDING for child in noun.children):
        return POSSIBLE
    if _has(noun, "amod", _words("fail foil cancel thwart abort")):
        return None
    definite = _has(noun, "det", _words("the this that these")) or any(
        child.dep_ == "poss" for child in noun.children
    )
    if relation == "conj":
        return judge(head) if head.pos_ == "NOUN" else None
    if relation == "compound":
        return POSSIBLE if head.lemma_ in _words("plan threat fear plot proposal") else None
    if relation == "pobj":
        if status := _judge_after_preposition(head):
            return None if head.lower_ == "with" or head.head.lemma_ == "case" else status
        status = judge(head.head)
        if status == POSSIBLE and head.lower_ in ("of", "for", "with", "to"):
            return None
        return ACTUAL if definite or status == ACTUAL else None
    if relation in ("dobj", "nsubjpass"):
        if head.lemma_ in _AVERTING or (head.lemma_ == "rule" and _has(head, "prt", _words("out"))):
            if head.lemma_ == "deny" and definite:
                return None
            return NEGATED if judge(head) == ACTUAL else POSSIBLE
        if head.lemma_ in _INTENDING:
            return None if head.lemma_ == "face" else POSSIBLE
        if head.lemma_ == "announce":
            # What is announced may have happened, or may be to come.
            return None
    if relation == "nsubj" and any(c.lower_ in ("likely", "due") for c in head.rights):
        return POSSIBLE
    light = _DOING if relation == "dobj" else _HAPPENING
    if relation == "attr" or (relation in ("dobj", "nsubj", "nsubjpass") and head.lemma_ in light):
        return judge(head)
    if relation == "nsubj" and find_tense(head) == "future":
        # "The attack will be investigated" and "the cuts will hurt" differ by meaning alone.
        return None
    if definite or head.i == noun.i or judge(head) == ACTUAL:
        return ACTUAL
    return POSSIBLE if relation == "dobj" and judge(head) == POSSIBLE else None
