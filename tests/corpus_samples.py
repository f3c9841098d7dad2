"""An invented record in each corpus format."""

WIKIEVENTS = {
    "doc_id": "w",
    "text": "Town hitAna’s men  fired.",
    "tokens": ["Town", "hit", "Ana", "’", "s", "men", "fired", "."],
    "sentences": [
        [[["Town", 0, 4], ["hit", 5, 8]], "Town hit"],
        [[[word, 0, 0] for word in ["Ana", "’", "s", "men", "fired", "."]], "Ana’s men  fired."],
    ],
    "entity_mentions": [{"id": "T1", "start": 0, "end": 1}, {"id": "T2", "start": 2, "end": 6}],
    "event_mentions": [
        {
            "event_type": "Attack",
            "trigger": {"start": 6, "end": 7},
            "arguments": [
                {"entity_id": "T1", "role": "Target"},
                {"entity_id": "T2", "role": "Attacker"},
            ],
        }
    ],
}
RAMS = {
    "doc_key": "r",
    "sentences": [["The", "old", "man", "fell", "."], ["He", "passed", "away", "."]],
    "evt_triggers": [[6, 7, [["life.die.n/a", 1.0]]]],
    "gold_evt_links": [[[6, 7], [0, 2], "evt089arg01victim"]],
}


ONEIE = {
    "doc_id": "d",
    "sent_id": "d-1",
    "sentence": "Ana's men hit Rome.",
    "tokens": ["Ana", "'s", "men", "hit", "Rome", "."],
    "entity_mentions": [
        {"id": "E1", "start": 0, "end": 3, "text": "Ana's men"},
        {"id": "E2", "start": 4, "end": 5, "text": "Rome"},
    ],
    "event_mentions": [
        {
            "event_type": "Attack",
            "trigger": {"start": 3, "end": 4, "text": "hit"},
            "arguments": [
                {"entity_id": "E1", "role": "Attacker"},
                {"entity_id": "E2", "role": "Target"},
            ],
        }
    ],
}
TEXTEE = {key: ONEIE[key] for key in ("doc_id", "tokens", "entity_mentions")} | {
    "wnd_id": "d-1",
    "text": ONEIE["sentence"],
    "event_mentions": [
        ONEIE["event_mentions"][0]
        | {
            "arguments": [
                {"role": "Attacker", "start": 0, "end": 3, "text": "Ana 's men"},
                {"role": "Target", "start": 4, "end": 5, "text": "Rome"},
            ]
        }
    ],
}
DYGIE = {
    "doc_key": "d",
    "sentences": [["The", "men", "came", "."], ["They", "hit", "Rome", "."]],
    "ner": [[[0, 1, "PER"]], []],
    "relations": [[], [[4, 4, 6, 6, "NEAR"]]],
    "events": [[], [[[5, "Attack"], [0, 1, "Attacker"], [6, 6, "Target"]]]],
}
EEQA = {
    "id": "17_2",
    "sentence": ["The", "men", "opened", "fire", "."],
    "s_start": 0,
    "event": [[[2, 3, "Attack"], [0, 1, "Attacker"]]],
}


def window(number, text, *events):
    return {
        "id": f"{number}-story-1",
        "context": text.split(),
        "events": [
            {"event_type": "Attack", "trigger": [t, t + 1, ""], "args": [[a, a + 1, "", "Target"]]}
            for t, a in events
        ],
    }
