"""Label Studio's tasks, in which a trigger is a labelled span and a role a relation from it."""
