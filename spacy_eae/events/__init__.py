"""Events on a Doc: their types, how they are stored, the ontology and the tree."""
