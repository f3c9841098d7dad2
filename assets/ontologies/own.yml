# A corpus of your own needs no ontology: its types and roles are learnt from it.
{}
